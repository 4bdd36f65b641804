from __future__ import annotations


class Error(Exception):
    """Any failure.

    `kind` is "input" if the arguments or the files are at fault, "machine" if the machine or its driver is, and "incomplete"
    for a picture that lacks something. `file` and `line` give the place, or are None.
    """

    __module__ = "glshot"

    def __init__(self, message: str, kind: str = "input", file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.file = file
        self.line = line


class Warning(UserWarning):
    """The category of what the command line would print as a warning."""

    __module__ = "glshot"
