"""Each limit, from just under to just over."""

import json

import pytest

from luktao.chat.events import Message, Person, Place
from luktao.play.shares import shares
from luktao.table import limits
from luktao.table.codec import encode
from tests.post.campaigns import exported, send_file
from tests.support.bare import GROUP, BareTable, in_private

pytestmark = pytest.mark.usefixtures("capped")

ALONE = in_private("eve")
LARGE_ROLL = "/roll 20x 50d1000000 " + "ก" * 290


def sheet(name, letters=4000):
    return f"{name}\nThief(2)\nTale: {'ก' * letters}"


def size(table, log):
    return sum(map(len, table.logs[log]))


def started(place=GROUP):
    table = BareTable()
    table.say("gm" if place is GROUP else "eve", "/lang en\n/gm", place)
    return table


def fill(table, log, entry, up_to):
    """As if it had been played that often."""
    table.logs[log] += [entry] * ((up_to - size(table, log)) // len(entry))
    stored = table.stored
    stored.log_bytes[log] = size(table, log)
    table.state = encode(stored)


def until_refused(table, messages, taken):
    """The refusal, once ever smaller sheets have come to within a few bytes of the limit."""
    for letters in (4000, 1000, 200, 40, 1):
        for who, text, place in messages(letters):
            before = taken()
            said = table.say(who, text, place).text
            if taken() == before:
                break
    return said


def names():
    return (f"N{number}" for number in range(1000))


def test_a_players_sheets_and_saved_rolls():
    table, free = started(), names()

    def sheets_and_rolls(letters):
        for name in free:
            text = (
                f"/new {sheet(name)}"
                if letters > 1000
                else f"/save {name} a, {'ก' * min(letters, 990)}"
            )
            yield "ann", text, GROUP

    said = until_refused(table, sheets_and_rolls, lambda: shares(table.stored)["ann"])

    assert "past 100 KB" in said
    assert limits.GROUP.a_player - 30 < shares(table.stored)["ann"] <= limits.GROUP.a_player
    assert "is ready" in table.say("bo", f"/new {sheet('Mali')}").text
    assert "Removed" in table.say("ann", "/remove N0").text
    assert "is ready" in table.say("ann", f"/new {sheet('Again', 3900)}").text


def test_all_the_players_together():
    table, free = started(), names()

    def sheets(letters):
        return ((name, f"/new {sheet(name, letters)}", GROUP) for name in free)

    said = until_refused(table, sheets, lambda: shares(table.stored).total())

    assert "all the players' sheets and saved rolls past 1,000 KB" in said
    assert limits.GROUP.all_players - 250 < shares(table.stored).total() <= limits.GROUP.all_players
    assert "Added" in table.say("gm", f"/npc {sheet('Ogre')}").text


@pytest.mark.parametrize(
    ("who", "place", "most", "refusal"),
    [
        ("gm", GROUP, limits.GROUP.npcs, "the NPCs' sheets past 1,000 KB"),
        ("eve", ALONE, limits.PRIVATE.npcs, "A private chat holds 100 KB"),
    ],
)
def test_the_npcs(who, place, most, refusal):
    table, free = started(place), names()
    assert refusal in table.say(who, f"/npc {sheet('Big x200', 3800)}", place).text
    assert len(table.state) < 1000

    def npcs(letters):
        return ((who, f"/npc {sheet(name, letters)}", place) for name in free)

    assert refusal in until_refused(table, npcs, lambda: shares(table.stored).total())
    assert most - 250 < shares(table.stored).total() <= most
    assert "Thief(1/2)" in table.say(who, "/hurt N0 1", place).text


def test_a_table_over_its_limit_opens_plays_and_shrinks(table, tmp_path):
    table.say("gm", f"/lang en\n/gm\n/npc {sheet('Big x80')}")
    campaign = exported(table)
    for character in campaign["game"]["characters"].values():
        character["sheet"]["hook"] = "ก" * 900
    send_file(table, tmp_path, campaign)
    table.say("gm", "/confirm")
    assert len(table.state) > limits.GROUP.npcs

    assert "#1" in table.say("gm", "/as Big1 roll Thief").text
    assert "Thief(1/2)" in table.say("gm", "/hurt Big1 1").text
    assert "past 1,000 KB" in table.say("gm", "/item Big1 rope").text
    assert "Thief(3)" in table.say("gm", "/npc Big2\nThief(3)").text
    assert "is ready" in table.say("ann", "/new Somchai\nCook(3)").text
    table.say("gm", "/remove " + " ".join(f"Big{number}" for number in range(50, 81)))
    assert "rope" in table.say("gm", "/item Big1 rope").text


def in_topic(table, number, text):
    place, gm = Place("test", "group", str(number)), Person("gm", "gm")
    event = Message(id="", place=place, sender=gm, text=text, topic_title=f"T{number}")
    return table.happen(event).text


def test_the_bytes_of_scenes(monkeypatch):
    """Only 200 large fights reach the real limit, so this sets one that three checks reach."""
    table = started()
    for number in (1, 2):
        in_topic(table, number, "/tn 10")
    two = table.state
    in_topic(table, 3, "/tn 10")
    three = len(encode(list(json.loads(table.state)["game"]["scenes"].values())))
    for most, is_refused in ((three, False), (three - 1, True)):
        table.state = two
        monkeypatch.setattr(limits, "GROUP", limits.GROUP._replace(scenes=most))
        assert ("Too many topics" in in_topic(table, 3, "/tn 10")) == is_refused


def test_scenes_and_their_titles():
    table = started()

    for number in range(limits.SCENES):
        assert "Too many" not in in_topic(table, number, "/tn 10")
    assert "Too many topics" in in_topic(table, limits.SCENES, "/tn 10")
    in_topic(table, 0, "/tn off")
    assert "Too many" not in in_topic(table, limits.SCENES, "/tn 10")

    for number in range(limits.SCENE_TITLES + 1):
        in_topic(table, number, "/roll 1d6")
    assert len(table.stored.scene_titles) == limits.SCENE_TITLES
    assert table.stored.scene_titles["1"] == "T1"


def test_a_flood_pushes_only_its_authors_own_rolls_out_of_the_journal():
    table, most = started(), limits.GROUP.logs["journal"]
    table.say("ann", "/roll 2d6 the first\n/secret 1d6 a hunch")
    table.say("eve", LARGE_ROLL, ALONE)
    large = table.logs["journal"][-1]
    fill(table, "journal", large, most - 2 * len(large))

    table.say("eve", LARGE_ROLL, ALONE)
    assert most - 3 * len(large) < size(table, "journal") <= most
    for _ in range(3):
        table.say("eve", LARGE_ROLL, ALONE)

    assert size(table, "journal") < 0.76 * most
    assert "the first" in table.say("bo", "/recap").text
    assert "a hunch" in table.say("ann", "/reveal 2").text


def test_a_flood_in_private_leaves_the_groups_buttons_working():
    table = started()
    roll = table.say("ann", "/new Somchai\nCook(3)").buttons[0]
    for _ in range(limits.OFFERS + 1):
        table.say("eve", "/new", ALONE)
    assert len(table.logs["private_offers"]) == limits.OFFERS
    assert "Somchai  #1" in table.press("ann", roll).text


@pytest.mark.parametrize(
    ("place", "log", "text"),
    [
        (GROUP, "undo", "/hurt " + " ".join(f"Big{n}" for n in range(1, 41)) + " 1\n/heal Big1"),
        (ALONE, "undo", "/hurt Big1 1\n/heal Big1"),
        (ALONE, "journal", LARGE_ROLL),
    ],
    ids=["undo", "private undo", "private journal"],
)
def test_a_log_fills_up_to_its_limit_and_never_passes_it(place, log, text):
    table, most, sizes = started(place), limits.room(place.private).logs[log], []
    who = "eve" if place.private else "gm"
    big = sheet("Big x5" if place.private else "Big x40").replace("(2)", "(99)")
    table.say(who, f"/npc {big}", place)
    for _ in range(60):
        table.say(who, text, place)
        sizes.append(size(table, log))
    assert 0.85 * most < max(sizes) <= most
    assert sizes != sorted(sizes)


@pytest.mark.parametrize(
    ("own", "place", "log"),
    [(GROUP, GROUP, "offers"), (GROUP, ALONE, "private_offers"), (ALONE, ALONE, "offers")],
)
def test_old_buttons_make_room_for_new(own, place, log):
    table, most = started(own), limits.room(own.private).logs[log]
    table.say("eve", "/help", place)
    one = size(table, log)
    table.logs[log].insert(0, b" " * (most - 2 * one - 5))
    fill(table, log, b" ", size(table, log))

    table.say("eve", "/help", place)
    assert size(table, log) == most - 5
    button = table.say("eve", "/help", place).buttons[0]

    assert size(table, log) == 3 * one
    assert "out of date" not in table.press("eve", button, place).text


def test_a_journal_that_came_in_over_its_limit_is_not_cut_down_at_once(table, tmp_path):
    table.in_private = True
    table.say("eve", "/lang en\n/gm")
    entry = {"at": 0, "facts": [["narration", "x" * 970]]}
    campaign = exported(table, by="eve") | {"journal": [entry] * 900}
    send_file(table, tmp_path, campaign, by="eve")
    table.say("eve", "/roll 1d6")
    assert len(exported(table, by="eve")["journal"]) == 902


def test_a_private_chats_story_and_import(table, tmp_path):
    table.in_private = True
    table.say("eve", "/lang en\n/gm")
    file = json.dumps(exported(table, by="eve")).encode().ljust(limits.PRIVATE.imported)
    assert "limit of 1.5 MB" in send_file(table, tmp_path, file + b" ", by="eve").text
    assert "Imported" in send_file(table, tmp_path, file, by="eve").text

    table.say("eve", "/story start")
    post = "x" * 4900 + "\n/roll 1d6"
    said = [table.say("eve", post).text for _ in range(110)]
    (last,) = (at for at, text in enumerate(said) if "reached its limit of 0.5 MB" in text)
    assert 90 < last < 100
