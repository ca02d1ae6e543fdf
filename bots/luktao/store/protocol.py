"""What the service asks of a store. Each method is one atomic step.

Chats, users and events are named `platform:id`. Every method may raise `StoreDown`.
"""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from luktao.chat.platform import StoreDown
from luktao.store.announcements import Announcements
from luktao.table.logs import LogEdit

EVENT_SECONDS = 48 * 3600
LINK_SECONDS = 24 * 3600
MOST_LINKS = 5
"""A table's older links stop working, so that repeated exports cannot fill the store."""
MOST_WAITING_FILES = 3
MOST_FILE_BYTES = 32 * 2**20
"""For a table's links, and for a chat's waiting files. The oldest go, and never the newest."""
LEASE_SECONDS = 8
FURTHEST_DUE_SECONDS = 60
"""A lease or pause that ends later is cut to one lease's length: the clock may have gone back."""
PARKED_SECONDS = 24 * 3600
"""As long as Telegram would have kept an update, and less than its id is remembered."""
MEMO_SECONDS = 120
"""How long a chat's memo outlives its last waiting reply."""
ALONE_SECONDS = 20
"""The lease of a process that found no other on Redis. See `redis_listener.py`."""
MOST_WAITING = 100
OVERFLOW = b"!"
"""Marks the one entry kept past `MOST_WAITING`, which stands for all that were dropped."""


class StoreUnusable(Exception):
    """Says in one line, without credentials, what the host must mend."""


class Conflict(Exception):
    """The table changed after it was loaded. Nothing was written."""


class AlreadyCommitted(Exception):
    """The event's id is known. Nothing was written."""


class TooLarge(StoreDown):
    """The store has no room for a commit of this size, though it may for a small one."""


class Route(Struct, frozen=True):
    """The way to a table: by its id if given, else through a user's choice, else by its chat."""

    chat: str = ""
    user: str = ""
    table: str = ""


class Snapshot(Struct):
    table: str
    """Empty when there is no table yet."""
    version: int
    state: bytes | None
    wake_at: float | None
    visiting: bool
    """The route led from a private chat to a group's table."""
    event_seen: bool
    mail_waiting: bool
    tail: list[bytes]
    unsure: bool = False
    """It is from memory and may be out of date, so only a commit's check can confirm it."""


class Change(Struct, kw_only=True):
    table: str
    version: int
    """As loaded. 0 makes the table, and points `chat` to it."""
    chat: str = ""
    state: bytes | None
    """None erases the table."""
    same_tail: int = 0
    """How many of the state's last bytes are unchanged. They are stored apart, not rewritten."""
    logs: dict[str, LogEdit] = {}
    wake_at: float | None = None
    joined: list[str] = []
    left: list[str] = []
    revoke_links: bool = False

    def announce(self, announcements: Announcements) -> None:
        announcements.table_is_at(self.table, 0 if self.state is None else self.version + 1)
        announcements.timers.set(self.wake_at)


class NewMail(Struct):
    """For a chat's outbox. A token is kept only while replies wait."""

    chat: str
    entries: list[bytes]
    token: bytes = b""
    files: dict[str, bytes] = {}
    """The entries' attachments, by key. They are stored like links, under the chat's own limit."""


class Commit(Struct, kw_only=True):
    now: float
    event: str = ""
    change: Change | None = None
    posts: list[NewMail] = []
    lease: str = ""
    """The lease to take on each outbox in `posts` that no other sender holds."""
    links: dict[str, bytes] = {}
    choices: dict[str, str] = {}
    """The table that each user's private chat leads to. Empty for its own."""


class Mail(Struct):
    """A chat's outbox, which only the holder of its lease may send."""

    chat: str
    lease: str
    entries: list[bytes]
    tokens: list[bytes]
    memo: bytes
    """The chat's encoded `Pace`, which each holder leaves for the next."""


class Receipt(Struct, kw_only=True):
    entries_done: int = 0
    tokens_done: int = 0
    file_done: str = ""
    memo: bytes = b""
    resume_at: float = 0
    """If set, nobody sends to the chat until then."""
    needs_token: bool = False
    """Without a token, what is left waits for the next post."""


class TableRecord(Struct, tag="table"):
    id: str
    chat: str
    """Empty for a table that a move set aside."""
    state: bytes
    wake_at: float | None
    logs: dict[str, list[bytes]]
    members: list[str]

    def as_change(self) -> Change:
        return Change(
            table=self.id,
            version=0,
            chat=self.chat,
            state=self.state,
            logs={name: LogEdit(append=entries) for name, entries in self.logs.items()},
            wake_at=self.wake_at,
            joined=self.members,
        )


class Measure(Struct):
    chat: str
    state: bytes
    log_bytes: int


class Signposts(Struct, tag="signposts"):
    """Each moved chat's new id, and the table that each user's private chat leads to."""

    moved: dict[str, str]
    choices: dict[str, str]


class Store(Protocol):
    description: str
    announcements: Announcements
    """Of this process's changes, and of other processes' while it listens."""

    async def listen(self, platforms: Sequence[str]) -> None:
        """Pass on other processes' changes until cancelled, through any failure of the store."""

    async def look(self) -> None:
        """Announce when the next timer and the next mail are due, and any watched change."""

    async def load(
        self, route: Route, event: str = "", log: str = "", last: int = 0
    ) -> Snapshot: ...

    def recall(self, chat: str) -> Snapshot | None:
        """From memory, with no call. It knows nothing of the event, the timer or the logs."""

    async def log_tail(self, table: str, log: str, last: int) -> list[bytes]:
        """Oldest first, and all of them if `last` is 0."""

    async def log_slice(self, table: str, log: str, start: int, count: int) -> list[bytes]:
        """Up to `count` entries, which must be 1 or more, after the oldest `start`."""

    async def states_of(self, user: str) -> list[bytes]:
        """The state of each table that the user belongs to, in the order of their ids."""

    async def chats_of(self, user: str) -> list[str]:
        """The chat of each table that the user belongs to."""

    async def current_chats(self, chats: list[str]) -> list[str]:
        """The id that each has now, after any move."""

    async def commit(self, commit: Commit) -> list[Mail]:
        """Write all of it and return the outboxes leased, or raise having written none of it."""

    async def move_chat(self, old: str, new: str, *, prefer_new: bool, now: float) -> str:
        """Lead `old`'s table, outbox and later traffic to `new`. Harmless to repeat.

        If both chats have a table, one is set aside without its timer, and its id is returned.
        """

    async def timers(self, until: float, most: int) -> list[tuple[str, float]]:
        """The tables that are due by `until`, earliest first, each with its time."""

    async def link(self, key: str) -> bytes | None: ...

    async def has_link(self, key: str) -> bool: ...

    async def claim_mail(self, platform: str, lease: str, now: float, most: int) -> list[Mail]:
        """Lease outboxes whose pause or lease has run out."""

    async def renew_mail(self, mail: Mail, now: float) -> None: ...

    async def settle_mail(
        self, mail: Mail, receipt: Receipt, next_lease: str, now: float
    ) -> Mail | None:
        """Strike off what is done, and return what can be sent now, under `next_lease`.

        Does nothing if the lease has passed on, so it is harmless to repeat.
        """

    async def drop_mail(self, chat: str) -> None:
        """With its files."""

    async def hold(self, name: str, holder: str, seconds: float) -> bool:
        """Take or extend a named lease, unless another holds it. 0 seconds gives it up."""

    async def park(self, queue: str, updates: dict[int, bytes]) -> None:
        """Keep what a platform will not deliver again, until it is committed."""

    async def parked(self, queue: str) -> list[bytes]:
        """In the order of their numbers."""

    async def unpark(self, queue: str, number: int) -> None: ...

    async def table_ids(self) -> list[str]: ...

    async def measure_table(self, table: str) -> Measure | None: ...

    async def dump_table(self, table: str) -> TableRecord | None: ...

    async def put_table(self, record: TableRecord, *, overwrite: bool) -> bool:
        """False if the table exists or its chat has another, unless told to overwrite them."""

    async def dump_signposts(self) -> Signposts: ...

    async def put_signposts(self, signposts: Signposts) -> None:
        """Adds to those in the store, and replaces none."""

    async def check_writable(self) -> None: ...

    async def warnings(self) -> list[str]:
        """How games could be lost as the store is set up, each with its remedy."""

    async def close(self) -> None: ...
