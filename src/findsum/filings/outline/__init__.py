"""Headings, Items, and the two sections of MD&A."""
