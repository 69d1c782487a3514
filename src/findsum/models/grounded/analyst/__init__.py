"""The note for a reader who may see everything: key figures, and management's reasons for the largest changes."""
