"""Where a character plays and who plays it."""

from django.dispatch import Signal

# Sent with `write` and `character` before it leaves its campaign, retires or is deleted, and before the
# event is logged. A receiver changes its own rows through the write.
leaving = Signal()
