"""Charts, and tables as text."""
