"""Logging for errors that nobody foresaw."""

import logging
from pathlib import Path
from traceback import walk_tb

log = logging.getLogger("luktao.service")


def trail(error: BaseException) -> list[str]:
    """Where it arose. Its message is never logged, since it may quote what someone wrote."""
    return [
        f"{'/'.join(Path(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}"
        for frame, line in walk_tb(error.__traceback__)
    ]


def log_failure(what: str, error: Exception) -> None:
    log.error("%s: %s at %s", what, type(error).__name__, " > ".join(trail(error)[-8:]))
