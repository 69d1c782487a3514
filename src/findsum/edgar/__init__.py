"""Annual and quarterly reports from EDGAR."""
