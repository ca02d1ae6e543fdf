"""Logs, once, how a live platform behaved where its documentation is silent."""

import logging

log = logging.getLogger(__name__)


class LogOnce:
    def __init__(self) -> None:
        self._seen: set[str] = set()

    def __contains__(self, fact: str) -> bool:
        return fact in self._seen

    def note(self, fact: str) -> None:
        if fact not in self._seen:
            self._seen.add(fact)
            log.info(fact)
