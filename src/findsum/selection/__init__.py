"""Choosing what a summary draws on: segments, passages, cells and the figures derived from them."""
