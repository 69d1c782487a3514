"""Prose, read once: each sentence with its period, its part of the company, its kind and what it leans on."""
