"""A PDF to its words, and those to a filing's blocks or to a report's running text."""
