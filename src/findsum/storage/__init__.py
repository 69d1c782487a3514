"""The user's files, fitted models' files and the Hub."""
