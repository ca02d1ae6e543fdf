"""Whatever is typed or tapped, giving only moves things."""

from collections import Counter
from random import Random

import pytest
from msgspec import Raw
from msgspec.structs import replace

from luktao.rulebook import RULEBOOK
from luktao.table.codec import decode, encode
from tests.support.bare import BareTable

SHEETS = {
    "risus": "{}\nCook(3)\nTools: potion x4, Axe+{}, rope",
    "status": "{}\nHP 3 SP 1 Str 2\nItems: potion x4, Axe atk {}",
    "free": "{}\nHP 9 AC 12 Dex +{}\nItems: potion x4, Axe, rope",
}
NAMES = ["Ann", "Bo", "Cy", "Imp", "party", "Nobody", ""]
THINGS = ["potion", "potions", "Axe", "Axe2", "rope", "gold", "gold", "bullets", "food", ""]
AMOUNTS = ["", "", "", "1", "2", "x3", "5", "0", "-2", "all", "99", "999999999999"]
GIFTS = [
    "/give {name} {thing} {amount}",
    "/give {amount} {thing} to {name}",
    "/give {name} {thing} {amount} from {other}",
    "/ให้{thing}กับ{name} {amount}",
]
OTHER_COMMANDS = "/item", "/count", "/exp", "/hurt", "/heal"
RULINGS = ["/as {npc_or_player} give {name} {thing} {amount}", "/ok", "/ok", "/no"]


def seated(game):
    table = BareTable()
    table.say("gm", f"/lang en\n/gm\n/game {game}\n/npc {SHEETS[game].format('Imp', 1)}")
    for bonus, name in enumerate(["Ann", "Bo", "Cy"], 1):
        table.say(name.lower(), f"/new {SHEETS[game].format(name, bonus)}")
    table.say("gm", "/count all gold 40\n/count all bullets 4/6\n/count party food 9")
    return table


def everything(table):
    """By kind, whoever holds it. An Axe2 is an Axe, with all that it adds."""
    system, found = RULEBOOK.systems[table.stored.system], Counter()
    game = decode(table.stored.game, system.game_type)
    counters = list(game.counters)
    for hero in game.characters.values():
        system.check_limits(hero.sheet)
        counters += hero.counters
        for item in system.items(hero.sheet):
            found[repr(replace(item, name=item.name.rstrip("0123456789"), count=1))] += item.count
    for each in counters:
        assert each.value >= 0 <= each.room
        found[each.name] += each.value
    return found


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", SHEETS)
def test_giving_never_makes_or_loses_anything(game, seed):
    table, random = seated(game), Random(seed)
    start, gifts = everything(table), 0
    assert start["gold"] == 120
    for _ in range(300):
        who, (name, other) = random.choice(["ann", "bo", "cy", "gm"]), random.choices(NAMES, k=2)
        # To name oneself is to ask for something new, as `/give me a rope` does.
        name = name.replace(who.title(), "Imp")
        line = random.choice(RULINGS if who == "gm" else GIFTS).format(
            name=name,
            other=other or "Imp",
            npc_or_player=random.choice(NAMES[:4]),
            thing=random.choice(THINGS),
            amount=random.choice(AMOUNTS),
        )
        said = table.say(who, line)
        while buttons := [e for e in said.buttons if not e.label.startswith(OTHER_COMMANDS)]:
            said = table.press(who, random.choice(buttons))
            if random.random() < 0.2:
                break
        gifts += "🎁" in said.text
        assert everything(table) == start, (who, line, said.text)
    assert gifts > 25


@pytest.mark.parametrize("game", SHEETS)
def test_undo_gives_a_gift_back(game):
    table = seated(game)
    for gift in ("/give Bo 2 potions", "/give Bo gold 7", "/give party gold 1"):
        before = decode(table.stored.game, dict)
        assert "🎁" in table.say("ann", gift).text
        table.say("ann", "/undo")
        assert decode(table.stored.game, dict) == before


def test_a_count_that_an_older_sheet_has_in_a_name_is_a_stack():
    table = seated("risus")
    game = bytes(table.stored.game).replace(b'"potion","count":4', b'"potion x4"')
    assert b"potion x4" in game
    table.state = encode(replace(table.stored, game=Raw(game)))
    said = table.say("ann", "/give Bo potion").text
    assert "Ann now has potion x3" in said and "Bo now has potion x5" in said
