"""From filings to the FINDSum dataset, and back from its rows to examples."""
