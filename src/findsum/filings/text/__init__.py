"""Plain text to paragraphs and grids."""
