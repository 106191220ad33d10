"""A whole campaign in one file: gzipped JSON Lines, with the campaign on the first line and its log below."""
