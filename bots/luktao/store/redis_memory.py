"""The tables that a process has lately loaded or written, so that it need not load them again."""

from collections import OrderedDict

from msgspec import Struct

from luktao.store.protocol import Change

MOST_BYTES = 12_000_000
OVERHEAD_BYTES = 400
"""What an entry takes beside its state."""
_LARGEST_COPIED = 100_000


class Remembered(Struct, gc=False):
    table: str
    version: int
    state: bytes | None
    mail_waiting: bool

    @property
    def size(self) -> int:
        return len(self.state or b"") + OVERHEAD_BYTES


class Memory:
    """By chat, including those that have no table. The longest unused go first."""

    def __init__(self) -> None:
        self._known: OrderedDict[str, Remembered] = OrderedDict()
        self._chat_of: dict[str, str] = {}
        self.size = 0

    def recall(self, chat: str) -> Remembered | None:
        if known := self._known.get(chat):
            self._known.move_to_end(chat)
        return known

    def keep(self, chat: str, known: Remembered) -> None:
        self.forget(chat)
        if known.table:
            self.forget_table(known.table)
            self._chat_of[known.table] = chat
        if known.state and len(known.state) < _LARGEST_COPIED:
            # A copy is smaller, since the encoder allocates up to half as much again.
            known.state = bytes(memoryview(known.state))
        self._known[chat] = known
        self.size += known.size
        while self.size > MOST_BYTES:
            self.forget(next(iter(self._known)))

    def apply(self, change: Change) -> None:
        """After it has been committed."""
        chat = self._chat_for(change)
        if change.state is None:
            self.forget(chat)
        elif old := self._known.get(chat):
            self.keep(
                chat, Remembered(change.table, change.version + 1, change.state, old.mail_waiting)
            )

    def forget_changed(self, change: Change) -> None:
        """After its commit was refused, or failed and may or may not have been written."""
        self.forget(self._chat_for(change))

    def note_mail(self, chat: str, *, waiting: bool) -> None:
        if known := self._known.get(chat):
            known.mail_waiting = waiting

    def forget(self, chat: str) -> None:
        if known := self._known.pop(chat, None):
            self._chat_of.pop(known.table, None)
            self.size -= known.size

    def forget_table(self, table: str) -> None:
        self.forget(self._chat_of.get(table, ""))

    def clear(self) -> None:
        self._known, self._chat_of, self.size = OrderedDict(), {}, 0

    def _chat_for(self, change: Change) -> str:
        return self._chat_of.get(change.table, "") if change.version else change.chat
