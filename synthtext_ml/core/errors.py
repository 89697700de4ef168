"""The three kinds of failure."""


class InputError(Exception):
    """Bad settings, assets or paths. The message names the cause and the fix, and is all that the user sees."""


class Rejected(Exception):
    """An expected dead end while making a sample. It is counted by its reason, and the attempt is made again."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class SampleError(Exception):
    """A fault of ours, raised with the index of the sample that shows it."""
