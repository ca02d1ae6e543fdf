"""A chat that gets a new id keeps its game."""

from contextlib import suppress

from luktao.engine.interface import Engine
from luktao.store.protocol import Change, Commit, Conflict, Route, Store


async def move_chat(store: Store, engine: Engine, old: str, new: str, now: float) -> None:
    """If people spoke in the new chat first, it has a table too, and only one can stay.

    The old one does, unless only the new one holds a game. The other is erased if it holds none,
    and otherwise stays within reach of its players' private chats.
    """

    async def has_game(chat: str) -> bool:
        state = (await store.load(Route(chat))).state
        return state is not None and engine.holds_game(state)

    prefer_new = not await has_game(old) and await has_game(new)
    if table := await store.move_chat(old, new, prefer_new=prefer_new, now=now):
        aside = await store.load(Route(table=table))
        if aside.state is not None and not engine.holds_game(aside.state):
            erasure = Change(table=table, version=aside.version, state=None)
            with suppress(Conflict):
                await store.commit(Commit(now=now, change=erasure))
