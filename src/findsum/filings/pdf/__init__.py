"""A PDF to the text of its pages, in reading order."""
