"""Scores: the number metrics as an `evaluate` module, ROUGE, and the statistics of a dataset."""
