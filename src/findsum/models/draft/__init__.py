"""The draft of a section: last year's, rolled forward to this year's filing."""
