"""`/board/{link}`. Nothing more of the board is imported until someone opens one."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from luktao.play.rulebook import Rulebook
from luktao.play.system import AnySystem
from luktao.store.protocol import Store

if TYPE_CHECKING:
    from luktao.web.board.answers import Answers


class Boards:
    def __init__(
        self, store: Store, rulebook: Rulebook[AnySystem], clock: Callable[[], float] = time.time
    ) -> None:
        self._store, self._rulebook, self._clock = store, rulebook, clock
        self._answers: Answers | None = None
        self.route = Route("/board/{link}", self._answer)

    def close(self) -> None:
        """End the open pages' streams, which would otherwise hold up the server's stop."""
        if self._answers:
            self._answers.close()

    async def _answer(self, request: Request) -> Response:
        from luktao.web.board.answers import Answers

        self._answers = self._answers or Answers(self._store, self._rulebook, self._clock)
        return await self._answers.to(request)
