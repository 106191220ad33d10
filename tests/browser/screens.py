"""The two screens that every page is made for, by width in pixels."""

PHONE = 390
LAPTOP = 1440
HEIGHTS = {PHONE: 844, LAPTOP: 900}
