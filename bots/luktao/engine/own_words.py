"""The button that starts a move in the player's own text box, for them to describe."""

from itertools import takewhile

from luktao.chat.replies import Button
from luktao.play.context import AnyContext
from luktao.play.draft import Page


def invitation(ctx: AnyContext, page: Page) -> list[Button]:
    """A button that drafts the likeliest move, or the words that several people's moves share."""
    moves = [] if page.one_answer else [each for each in page.choices if each.wait]
    likeliest: dict[tuple[int, ...], list[str]] = {}
    for move in moves:
        known = likeliest.get(move.characters)
        likeliest[move.characters] = known or ctx.system.typed_move(ctx.view, move.action)
    for_anyone = likeliest.pop((), None)
    lines = [for_anyone] if for_anyone else list(likeliest.values())
    if not (first := next(filter(None, lines), None)):
        return []
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*lines, strict=False))
    command, *arguments = [words[0] for words in shared] or first[:1]
    label = ctx.t("button.own_words", command=ctx.t.command(command))
    return [Button(label, draft=f"{ctx.t.command(command, *arguments)} ")]
