import json

import pytest

from tests.post.campaigns import GAMES, everything_stored, start_a_fight


@pytest.mark.parametrize("game", GAMES)
def test_forget_leaves_nothing_of_a_player_and_the_fight_goes_on(table, game):
    start_a_fight(table.say, game)
    table.display_names["user77"] = "Zelda Q"
    table.say("user77", GAMES[game].sheet.format(name="Quixote"))
    table.say("gm", "/fight add Quixote")
    for text in (
        "my own prose",
        "/save my own 1d6",
        "/pick my own a, my own b",
        "/secret 1d6 my own label",
        GAMES[game].attack.format(name="Thug") + " my own flourish",
        "/roll my own typo",
        "/gm take",
    ):
        table.say("user77", text)
    table.say("gm", "/reveal 3\n/reveal 4\n/pass all")
    table.say("user77", "/item my own sword+2")
    rolls = json.loads(table.state)["rolls"]

    table.say("user77", "/forget")
    table.tap("user77", "Confirm")

    stored = everything_stored(table)
    assert [each for each in ("user77", "Zelda", "Quixote", "my own") if each in stored] == []
    assert "Fog rolls in." in stored
    assert json.loads(table.state)["story_bytes"] == sum(map(len, table.log("story")))
    assert "not in this table's journal" not in table.say("gm", f"/history {rolls}").text
    assert "Somchai" in table.say("gm", "/turn").text
    assert "aren't at any" in table.say_in_private("user77", "/lang en\n/table").text


@pytest.mark.parametrize("borrowed", ["6", "ann"])
def test_a_borrowed_name_cannot_erase_other_peoples_rolls(table, borrowed):
    table.dice.chosen += [6, 6]
    table.say("ann", "/roll 2d6")
    table.display_names["bo"] = borrowed
    table.say("bo", "/forget")
    table.say("bo", "/confirm")
    assert "ann #1 · 2d6 → 6 6 = 12" in table.say("ann", "/history").text


def test_forgetting_the_table_leaves_no_table(table):
    table.say("gm", "/gm\n/story start\nprose\n/roll 1d6\n/forget table")
    table.say("gm", "/confirm")
    assert table.state is None


@pytest.mark.parametrize(
    ("message", "then"),
    [
        ("regret", ""),
        ("/roll 1d6 regret", ""),
        ("/secret 1d6 regret", "/reveal 2"),
        ("/pick regret1, regret2", ""),
        ("/roll pump 1 regret", ""),
        ("/item regret+2", "/npc Thief(2)"),
    ],
)
def test_unsend_erases_the_words_from_everything_stored(table, message, then):
    table.say("gm", "/lang en\n/gm\n/story start")
    table.say("ann", "/new Somchai\nDetective(4)\n/roll Detective a keeper")
    table.say("ann", message)
    table.say("gm", then)
    assert "regret" in everything_stored(table)

    table.unsend("ann")

    assert "regret" not in everything_stored(table)
    history = table.say("gm", "/history").text
    assert "a keeper" in history
    assert "not in this table's journal" not in history


def test_unsend_reaches_past_the_recent_entries(table):
    table.say("ann", "/roll 1d6 regret")
    for _ in range(25):
        table.say("bo", "/roll 1d6\n" * 10)
    table.unsend("ann")
    assert "regret" not in everything_stored(table)
    assert len(table.log("journal")) == 251


def test_an_unsend_with_nothing_stored_for_it_changes_no_log(table):
    table.say("ann", "/roll 1d6")
    table.say("ann", "chatter")
    journal = table.log("journal")
    assert table.unsend("ann").replies == []
    assert table.log("journal") == journal
