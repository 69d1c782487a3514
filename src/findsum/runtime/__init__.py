"""Jobs in processes, their progress, and the optional extras."""
