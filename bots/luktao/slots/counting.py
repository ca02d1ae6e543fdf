"""What `/count` reads: whose counter, which, and what happens to it."""

import re
from typing import Annotated

from luktao.play import counters
from luktao.play.game_view import AnyView
from luktao.play.naming import by_name
from luktao.reading.counts import COUNT
from luktao.reading.scanner import without_particles
from luktao.reading.slots import Slot
from luktao.reading.terms import Names, OneOf
from luktao.reading.typed import Typed
from luktao.text.catalog import spellings
from luktao.text.fold import name_key, plain
from luktao_rules.refusal import Refusal

_AMOUNT = rf"{COUNT}(?: ?/ ?(?P<full>\d{{1,12}}))?(?![\d.,/]?\d|d\d)"
_SIGNS = "[-+=−–]"
_AMOUNTS = [
    re.compile(each + _AMOUNT)
    for each in (
        rf"(?<!\S)(?P<sign>{_SIGNS}) ?",
        rf"(?P<sign>{_SIGNS})",
        r"(?<!\S)(?P<sign>)",
        r"(?<=[ก-๎:])(?P<sign>)",
    )
]
"""The likeliest first, since a name may hold a number too."""
_MOST_WORDS_IN_A_NAME = 3


class _Words:
    """All that may stand around a counter's name."""

    def __init__(self, view: AnyView) -> None:
        self.hero = Names(by_name(view), exact=True)
        self.options = OneOf(["all", "pay", "add", "off", "drop"], 2)
        self.others = OneOf(["party", "erase", "mine"], 3, kind="things")
        self.terms = self.hero, self.options, self.others

    def has(self, *words: str) -> bool:
        return any(each in words for each in self.options.values + self.others.values)


def _name_in(typed: Typed[AnyView], text: str) -> tuple[_Words, str, bool]:
    """The words around a counter's name, the name, and whether a counter has it already."""
    view = typed.view
    words, known = _Words(view), Names(counters.by_name(view.known), exact=True)
    if not typed.read_part(text, known, *words.terms):
        return words, known.value or "", bool(known)
    words = _Words(view)
    chunks = without_particles(typed.read_part(text, *words.terms)).split()
    if chunks[1:] and not typed.read_part(chunks[-1], words.hero, words.others):
        chunks.pop()
    return words, " ".join(chunks).strip(": "), False


def _counting(typed: Typed[AnyView]) -> str | None:
    text, view = plain(typed.text), typed.view
    amount = next(filter(None, (each.search(text) for each in _AMOUNTS)), None)
    before, after = (text[: amount.start()], text[amount.end() :]) if amount else (text, "")
    words, name, is_known = _name_in(typed, before)
    if not name and after:
        words, name, is_known = _name_in(typed, f"{before} {after}")
        after = ""
    if not is_known and amount and name_key(name) in spellings("things", "coins"):
        money = counters.money_of(view, words.hero.value or view.own)
        name, is_known = money or name, bool(money)
    after = typed.read_part(after, words.hero, words.others, OneOf(["pieces"], kind="things"))
    sign = (amount and amount["sign"]) or "-" * words.has("pay") or "+" * words.has("add")
    is_marked = bool(amount and (amount["sign"] or amount["full"]))
    is_talk = name.count(" ") >= _MOST_WORDS_IN_A_NAME or any(map(str.isdigit, name.split()))
    is_talk |= any(each.search(after) for each in _AMOUNTS[:2])
    if is_talk or (amount and not name_key(name)) or (after and not (is_known or is_marked)):
        return None
    typed.accept()
    # Joined on to its verb, a new name is likelier an emote's, as in นับแกะถึงตัวที่ 3.
    typed.first_chunk_understood = is_known or is_marked or not name
    hero = words.hero.value
    if amount and hero and not view.is_gm and hero.owner != view.user:
        raise Refusal("character.not_yours", name=hero.name)
    typed.found |= {
        "hero": hero,
        "party": words.has("party") or None,
        "everyone": words.has("all") or None,
        "off": (words.has("off", "drop", "erase") and not amount) or None,
    }
    if amount:
        sign = "-" if words.has("erase") else re.sub("[−–]", "-", sign)
        typed.found |= {
            "amount": int(amount["count"].replace(",", "")),
            "full": amount["full"] and int(amount["full"]),
            "sign": "=" if amount["full"] else sign,
            "says": after or None,
        }
    return name or None


CounterName = Annotated[str, Slot(parse=_counting)]
