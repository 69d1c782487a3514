"""Printed dates, periods and the fiscal calendar."""
