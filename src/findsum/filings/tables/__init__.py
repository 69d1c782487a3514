"""Grids to cells, each with its names, value, unit and date."""
