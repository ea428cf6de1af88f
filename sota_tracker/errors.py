"""Failures that a user can act on. Each message names the file or URL, the cause and the remedy."""

lazy import logging


class SotaError(Exception):
    """Bad usage or input. The command prints the message and exits with `exit_status`."""

    exit_status = 2


class UnreadableError(SotaError):
    """A document is malformed, past a limit, or of a kind that holds no readable results."""


class FetchError(SotaError):
    """A document could not be retrieved."""


class StoreError(SotaError):
    """The workspace could not be written. What it held before is intact."""

    exit_status = 1


def warn(text: str) -> None:
    """For trouble that stops nothing. Goes to stderr unless the calling program logs elsewhere."""
    logging.getLogger("sota_tracker").warning(text)
