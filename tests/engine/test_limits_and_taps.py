import pytest

from luktao.chat.events import Place
from luktao.chat.replies import Button
from luktao.table import limits
from tests.support.bare import BareTable


@pytest.fixture
def bare():
    table = BareTable()
    table.say("gm", "/lang en\n/npc Ogre(9)")
    table.say("ann", "/new Ann\nCook(4), Spy(3)")
    return table


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("/npc Imp(1) x199", "200"),
        ("/npc Imp(1) x999999", "200"),
        ("/npc Imp(101)", "100"),
        ("/new " + "N" * 101 + "\nCook(1)", "100"),
        ("/new Bo\n" + "c" * 101 + "(1)", "100"),
        ("/new Bo\n" + ", ".join(f"c{n}x(1)" for n in range(31)), "30"),
        ("/new Bo\nCook(1)\nTale: " + "x" * 5000, "5,000"),
        ("/roll 21x 1d6", "20"),
        ("/roll 1d1000001", "1000000"),
        ("/save big " + "a, " * 400, "1,000"),
    ],
)
def test_a_limit_is_named_and_nothing_changes(bare, text, named):
    before = bytes(bare.stored.game)
    assert named.replace(",", "") in bare.say("gm", text).text.replace(",", "")
    assert (bytes(bare.stored.game), bare.stored.rolls) == (before, 0)


def test_ten_characters_and_fifty_saved_rolls_a_player(bare):
    said = [bare.say("ann", "/new ready 1").text for _ in range(10)]
    assert "is ready" in said[8] and "10 characters at most" in said[9]
    said = [bare.say("ann", f"/save n{number}x 1d6").text for number in range(51)]
    assert "Saved" in said[49] and "50 at most" in said[50]


def test_the_dice_of_a_whole_message_share_one_limit(bare):
    said = bare.say("ann", "/roll 600d6\n/roll 600d6").text
    assert "#1" in said and "#2" not in said and "1,000" in said


def test_long_results_lose_detail_but_no_total(bare):
    said = bare.say("ann", "/roll 20x 50d100").text
    assert said.count("= ") == 20 and len(said) < 1000


def test_a_flood_is_refused_once_and_then_ignored():
    table = BareTable(live=True)
    said = [table.say("ann", "/roll 1d6").text for _ in range(33)]
    assert "#30" in said[29] and "30" in said[30] and "#" not in said[30] and said[31:] == ["", ""]
    assert "#31" in table.say("bo", "/roll 1d6").text
    table.now += 60
    assert "#32" in table.say("ann", "/roll 1d6").text


def test_the_largest_party_comes_in_pages(bare):
    bare.say(
        "gm",
        "/npc " + "N" * 90 + "\n" + ", ".join(f"{'c' * 90}{n}x(9)" for n in range(30)) + " x198",
    )
    said, pages = bare.say("ann", "/party"), 1
    while said.buttons:
        assert len(said.text) < 2500
        said, pages = bare.press("ann", said.buttons[0]), pages + 1
    assert f"({pages}/{pages})" in said.text and "N198" in said.text


def test_a_tap_from_nobody_becomes_a_message_that_says_who(bare):
    attack = bare.say("gm", "/fight").buttons[0]
    (twin,) = bare.press(None, attack).buttons
    assert twin.says.startswith("Ann: ⚔️ Attack Ogre · Cook(4) 🔘") and bare.stored.rolls == 0
    assert "for Ann" in bare.say("gm", twin.says).text
    assert "Ann attacks Ogre  #1" in bare.say("ann", twin.says).text


def test_a_turns_button_is_for_one_person_in_one_round(bare):
    attack = bare.say("gm", "/fight").buttons[0]
    assert "for Ann" in bare.press("gm", attack).text
    bare.say("gm", "/pass all")
    assert "out of date" in bare.press("ann", attack).text
    assert bare.stored.rolls == 0


def test_undo_asks_afresh(bare):
    attack = bare.say("gm", "/fight").buttons[0]
    bare.press("ann", attack)
    fresh = bare.say("gm", "/undo").buttons[0]
    assert "out of date" in bare.press("ann", attack).text
    assert "#2" in bare.press("ann", fresh).text


def test_one_answer_spends_a_whole_menu(bare):
    cook, spy, *_ = bare.say("ann", "/roll").buttons
    bare.press("ann", cook)
    assert "already been used" in bare.press("ann", spy).text


@pytest.mark.parametrize("data", ["", "table 1 99", "table 999 0", "other 1 0", "table -1 0"])
def test_made_up_button_data_is_stale(bare, data):
    assert "out of date" in bare.press("ann", Button("", data)).text


def test_the_gms_powers_cannot_be_borrowed(bare):
    end = bare.say("gm", "/fight\n/fight").buttons[0]
    before = bytes(bare.stored.game)
    private = Place("test", "@ann", private=True)
    tries = [
        bare.press("ann", end),
        bare.say("ann", "/as Ogre pass"),
        bare.say("ann", "/pass Ogre"),
        bare.say("ann", "/npc Imp(1)", private),
    ]
    assert all("Only the GM" in each.text for each in tries)
    assert "in the group" in bare.say("ann", "/attack Ogre Cook", private).text
    assert bytes(bare.stored.game) == before


def test_the_gm_can_take_back_as_many_changes_as_are_kept(bare, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_STEPS", 20)
    for _ in range(11):
        bare.say("gm", "/hurt Ogre 1\n/heal Ogre")
    said = [bare.say("gm", "/undo").text for _ in range(21)]
    assert "undid" in said[19] and "nothing to take back" in said[20]


def test_a_refused_tap_does_not_end_an_absence(bare):
    anns, ogres, *_ = bare.say("gm", "/fight").buttons
    bare.say("ann", "/away 2d")
    assert "out of date" in bare.press("ann", anns).text
    assert "for Ogre" in bare.press("ann", ogres).text
    assert "Ogre attacks Ann  #1" in bare.press("gm", ogres).text
