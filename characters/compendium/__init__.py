"""The library made readable: a search index, and an article for each entry."""
