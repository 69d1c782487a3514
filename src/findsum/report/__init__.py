"""One HTML file that shows a summary, and the source of each of its numbers."""
