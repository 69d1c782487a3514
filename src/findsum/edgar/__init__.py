"""Annual reports from EDGAR."""
