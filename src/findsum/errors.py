"""The errors that a user can act on. Their message is one line."""


class FindsumError(Exception):
    """Bad input or a failed job, as opposed to a fault in findsum."""


class FilingError(FindsumError):
    """A file that cannot be read as an annual report. `reason` is the name that a build report counts."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class FindsumWarning(UserWarning):
    """Something that the user should know of a job that went on. The command prints it as one line."""
