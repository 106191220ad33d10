"""Text stat blocks: the book layout, the wiki layout and what forums make of both."""
