"""Is each number of a summary in the filing, for the item, period, unit and direction that the summary gives it?"""
