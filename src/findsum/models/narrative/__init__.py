"""The narrative of a UK annual report: one passage, as in the FNS shared task."""
