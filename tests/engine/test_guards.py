"""Checks that play seldom meets, each of which keeps someone's game safe."""

import json
import re
from functools import partial

import pytest
from msgspec.structs import replace

from luktao.chat.replies import Button
from luktao.engine.decide import decide
from luktao.games import systems
from luktao.play.rulebook import Rulebook
from luktao.reading.commands import Commands
from luktao.rulebook import ENGINE, SHARED_COMMANDS
from luktao.store.backup import BadBackup, backup, restore
from luktao.table.restoring import as_restored
from luktao_rules.refusal import Refusal
from tests.post.campaigns import everything_stored
from tests.support.driver import Driver


@pytest.fixture
def played(table):
    table.say("gm", "/lang en\n/gm\n/npc Ogre(9)")
    table.say("ann", "/new Ann\nCook(4), Spy(3)\nLucky shots: 3\n/roll Cook")
    return table


def test_a_personal_button_is_its_users(played):
    played.say("bo", "/roll")
    assert "That one is for bo" in played.tap("ann", "1d20").text
    assert "#2" in played.tap("bo", "1d20").text


def test_a_refused_step_leaves_no_trace():
    commands = Commands()

    @commands.add("episode", "gm")
    def fail_late(ctx):
        ctx.logs.replace("journal", [])
        ctx.die(6)
        ctx.tell_heading("roll.header", name="nobody")
        raise Refusal("pick.usage")

    rulebook = Rulebook([*SHARED_COMMANDS, commands], systems())
    with Driver(replace(ENGINE, decide=partial(decide, rulebook))) as table:
        table.say("ann", "/roll 1d6")
        journal = table.log("journal")
        assert table.say("ann", "/episode").dice == []
        assert table.log("journal") == journal
        assert "#2" in table.say("ann", "/roll 1d6").text


def test_an_approval_is_of_the_sheet_that_was_shown(played):
    approve = played.say("bo", "/new Bo\nCook(4), Spy(4), Cad(3)").replies[0].buttons[0]
    played.say("bo", "/edit Cad(40)")
    assert "has changed" in played.press("gm", played.group, approve).text
    assert "38 dice over budget" in played.say("bo", "/sheet").text


def test_three_requests_a_player_and_none_twice(played):
    said = [played.say("ann", f"/item {each}+1").text for each in ("a", "b", "b", "c", "d")]
    assert "already has that request" in said[2]
    assert "Ann asks: /item c+1" in said[3]
    assert "already have 3 requests" in said[4]


def test_an_undone_automatic_move_is_not_made_again_at_once(played):
    played.say("gm", "/fight")
    assert "Ann passes" in played.say("ann", "/away").text
    played.say("gm", "/undo")
    assert "Ann passes" not in played.say("gm", "/hurt Ogre 1").text


def test_clocks_start_again_when_the_bot_comes_back(played):
    played.say("gm", "/deadline 4h\n/fight")
    played.remove_bot()
    played.wait(5 * 3600)
    played.add_bot()
    assert played.wait(3600).text == ""
    assert "Time's up" in played.wait(4 * 3600).text


def test_a_confirmation_lasts_a_day(played):
    played.say("ann", "/forget me")
    played.wait(24 * 3600 + 1)
    assert "Nothing is waiting" in played.say("ann", "/confirm").text


def test_a_pump_shrinks_to_the_dice_that_are_left(played):
    played.say("gm", "/npc Imp\nClaw(2), Bite(2)\n/fight Ann vs Imp")
    played.say("ann", "/attack Imp Cook pump 3")
    played.say("gm", "/hurt Ann Cook 2")
    assert len(played.say("gm", "/defend Claw").dice) == (2 + 2) + 2


def test_a_lucky_shot_that_is_gone_adds_no_die(played):
    played.say("gm", "/npc Imp\nClaw(2), Bite(2)\n/fight Ann vs Imp")
    played.say("ann", "/attack Imp Cook lucky")
    played.say("ann", "/roll Spy lucky\n" * 3)
    assert len(played.say("gm", "/defend Claw").dice) == 4 + 2


def test_the_healed_do_not_return_while_they_fight_elsewhere(played):
    played.say("bo", "/new Bo\nBoxer(4)")
    played.say("gm", "/fight\n/hurt Ann Cook 4")
    played.go_to(topic="7")
    played.say("gm", "/npc Imp(2)\n/fight Ann vs Imp")
    assert "back in the fight" not in played.say("gm", "/heal Ann").text


def restored(table, path, **options):
    return table.run(restore(table.store, path, revive=as_restored, **options))


def test_no_button_or_roll_number_means_something_else_after_a_restore(played, tmp_path):
    played.run(backup(played.store, path := tmp_path / "backup"))
    (roll,) = played.say("ann", "/sheet").replies[0].buttons
    assert "#2" in played.say("ann", "/roll 1d6").text

    assert restored(played, path, overwrite=True).written == 1
    assert restored(played, path).unchanged == 1

    warning = played.say("gm", "/forget table").text
    assert "from a backup. What happened after roll #1 is gone" in warning
    said = played.press("ann", played.group, roll).text
    assert "out of date" in said and "backup" not in said
    assert "#3" in played.say("ann", "/roll 1d6").text


def test_a_damaged_table_in_a_backup_replaces_nothing(played, tmp_path):
    played.run(backup(played.store, path := tmp_path / "backup"))
    path.write_text(re.sub(r'"state":"[^"]*"', '"state":"e30="', path.read_text()))
    before = everything_stored(played)
    with pytest.raises(BadBackup, match="cannot be read"):
        restored(played, path, overwrite=True)
    assert everything_stored(played) == before


@pytest.mark.parametrize(
    ("before", "fresh"),
    [("", "🎲 Roll Cook"), ("/fight", "Ann: ⚔️ Ogre · Cook(4)"), ("/tn 10", "/try")],
)
def test_a_button_of_format_1_offers_fresh_ones(played, before, fresh):
    played.say("gm", before)
    stamp = json.loads(played.state)["id"][-6:]
    answer = played.press("ann", played.group, Button("", f"{stamp} 1 0"))
    assert "out of date" in answer.text
    assert fresh in answer.buttons
