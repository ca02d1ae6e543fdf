"""Logging for errors that nobody foresaw."""

import logging
from pathlib import Path
from traceback import extract_tb

log = logging.getLogger("luktao.service")


def log_failure(what: str, error: Exception) -> None:
    """Says where it was raised, and leaves out its message, which may quote what someone wrote."""
    frames = extract_tb(error.__traceback__)[-8:]
    trail = " > ".join(f"{Path(at.filename).name}:{at.lineno} {at.name}" for at in frames)
    log.error("%s: %s at %s", what, type(error).__name__, trail)
