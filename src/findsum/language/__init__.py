"""English as filings write it, with no knowledge of tables: sentences, quantities, dates and names."""
