"""From a file's bytes to a `Filing`: blocks, then items and sections, and tables as cells."""
