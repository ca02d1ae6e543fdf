"""Checks that play seldom meets, each of which keeps someone's game safe."""

import json
from functools import partial

import pytest
from msgspec.structs import replace

from luktao.chat.events import Edited, Message, Person
from luktao.chat.replies import Button
from luktao.engine.decide import decide
from luktao.engine.restoring import as_restored
from luktao.games import systems
from luktao.platforms.terminal.table import private_chat
from luktao.play.rulebook import Rulebook
from luktao.reading.commands import Commands
from luktao.rulebook import ENGINE, SHARED_COMMANDS
from luktao.store.backup import backup, restore
from luktao_rules.refusal import Refusal
from tests.post.campaigns import everything_stored, exported, send_file
from tests.support.driver import Driver


@pytest.fixture
def played(table):
    table.say("gm", "/lang en\n/gm\n/npc Ogre(9)")
    table.say("ann", "/new Ann\nCook(4), Spy(3)\nLucky shots: 3\n/roll Cook")
    return table


def test_a_personal_button_is_its_users(played):
    played.say("bo", "/roll")
    assert "That button is for bo" in played.tap("ann", "1d20").text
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


@pytest.mark.parametrize(
    ("before", "fresh"),
    [("", "🎲 Roll Cook"), ("/fight", "Ann: ⚔️ Attack Ogre · Cook(4)"), ("/tn 10", "/try")],
)
def test_a_button_of_format_1_offers_fresh_ones(played, before, fresh):
    played.say("gm", before)
    stamp = json.loads(played.state)["id"][-6:]
    answer = played.press("ann", played.group, Button("", f"{stamp} 1 0"))
    assert "out of date" in answer.text
    assert fresh in answer.buttons


def first_button(answer):
    return next(button for reply in answer.replies for button in reply.buttons)


def test_a_private_chats_button_is_its_readers_alone(played):
    played.say("gm", "/roll 1d6")
    everything = played.say_in_private("ann", "/help").replies[0].buttons[0]
    assert "out of date" in played.press("gm", played.group, everything).text
    assert "is for ann" in played.press("gm", private_chat("gm"), everything).text


def test_one_games_button_does_not_run_anothers_command(table):
    table.say("gm", "/lang en\n/gm\n/game risus")
    how_hard = first_button(table.say("gm", "/tn"))
    table.say("gm", "/npc Imp(2)")
    grant = first_button(table.say("gm", "/advance Imp"))
    table.say("gm", "/game status")
    table.say("gm", "/confirm")
    for button in (how_hard, grant):
        assert "This table plays Status" in table.press("gm", table.group, button).text


def test_a_games_own_button_is_not_taken_for_the_same_word_in_another(table):
    table.say("gm", "/lang en\n/gm\n/tn 10")
    try_it = first_button(table.press("gm", table.group, Button("", "old")))
    table.say("gm", "/game status\n/npc Imp HP 2")
    assert "This table plays Status" in table.press("gm", table.group, try_it).text


def test_a_new_game_gives_out_no_old_id(played):
    roll = first_button(played.say("ann", "/sheet"))
    played.say("gm", "/game risus")
    played.say("ann", "/confirm")
    played.say("ann", "/new Bea\nCook(4)\n/new Cat\nCook(4)")
    assert "out of date" in played.press("ann", played.group, roll).text


def test_a_question_lasts_no_longer_than_the_turn_that_led_to_it(played):
    played.say("bo", "/new Bo\nBoxer(4), Fan(2)")
    played.say("gm", "/fight")
    played.say("ann", "/team Cook")
    played.say("bo", "/team Boxer")
    played.say("gm", "/pass Ogre")
    played.say("ann", "/team leader Ann\n/moves")
    played.tap("ann", "My team")
    played.say("gm", "/pass all")
    assert "out of date" in played.tap("ann", "Disband").text


def test_a_question_from_a_waits_button_ends_with_that_wait(played):
    played.say("gm", "/tn 10 Ann")
    played.say("gm", "/tn 12")
    played.tap("ann", "Roll")
    played.say("gm", "/tn off")
    assert "out of date" in played.tap("ann", "Spy(3)").text


def test_a_fights_button_ends_with_the_fight(played):
    played.say("bo", "/new Bo\nBoxer(4)")
    played.say("gm", "/fight")
    join = first_button(played.say("ann", "/team Cook"))
    played.say("gm", "/end\n/fight")
    assert "out of date" in played.press("bo", played.group, join).text


def test_a_button_does_not_reach_an_npc_that_is_hidden_again(played):
    played.say_in_private("gm", "/npc Ghost(3)")
    played.say("gm", "/as Ghost roll Ghost")
    played.say("ann", "/contest")
    played.say("gm", "/undo")
    assert "out of date" in played.tap("ann", "Ghost").text


def test_an_npc_brought_on_does_not_take_a_name_in_use(played):
    played.say_in_private("gm", "/npc Ghost(3) x2")
    played.say("bo", "/new Ghost1\nBoxer(4)")
    assert "Ann vs Ghost1′, Ghost2" in played.say("gm", "/fight Ann vs Ghost").text


def test_a_fight_holds_a_character_in_its_scene(played):
    played.say("gm", "/fight")
    played.go_to(topic="7")
    played.say("ann", "/roll Cook")
    assert "nobody here" in played.say("gm", "/hurt all 1").text


def test_a_try_held_for_a_check_lapses_with_it(table):
    table.say("ann", "/lang en\n/new Ann HP 3 SP 2")
    table.say("gm", "/gm\n/check str 3c")
    assert "Waiting for help" in table.say("ann", "/try").text
    table.say("gm", "/check off")
    assert "not waiting for anyone" in table.say("gm", "/turn").text


def test_an_edit_reaches_only_its_authors_message(played):
    played.say("gm", "/story start")
    played.happen(
        Message(id="1", place=played.group, sender=Person("ann"), text="mine", message_id="9")
    )
    played.happen(
        Edited(id="2", place=played.group, sender=Person("gm"), text="forged", message_id="9")
    )
    assert "forged" not in everything_stored(played)


def test_undo_puts_a_removed_character_back_in_its_place(played):
    played.say("gm", "/npc Imp(2)")
    party = played.say("gm", "/party").text
    assert played.say("gm", "/remove Ogre\n/undo\n/party").text.endswith(party)


def test_undo_does_not_say_what_was_done_in_private(played):
    played.say_in_private("gm", "/npc Ghost(3)")
    assert played.say("gm", "/undo").text == "↩️ gm undid a change by gm."


def test_what_is_veiled_is_neither_revealed_nor_put_in_the_story(played):
    played.say_in_private("gm", "/npc Ghost\nWail(3)\nLucky shots: 7")
    played.say("gm", "/story start\n/as Ghost roll Wail\n/hurt Ghost 1")
    told_while_veiled = b"".join(played.log("story")).decode()
    assert "Lucky shots 6/7" in played.say_in_private("gm", "/as Ghost roll Wail lucky").text
    revealed = played.say("gm", "/reveal").text
    assert "6/7" not in revealed and "Left" not in revealed
    assert "2/3" not in told_while_veiled


def test_the_forgotten_leave_no_values_in_others_entries(played):
    played.say("gm", "/hurt Ann Spy 1")
    played.say("ann", "/forget me")
    played.say("ann", "/confirm")
    assert "Spy" not in everything_stored(played)


def test_the_one_who_asks_for_a_wipe_cannot_second_it(played):
    played.say("gm", "/new Gil\nCook(1)\n/forget table")
    assert "Another player" in played.say("gm", "/confirm").text


def test_an_approve_button_answers_its_own_request(played):
    played.say("ann", "/item axe+1")
    played.say("ann", "/item bow+1")
    second = played.say("gm", "/ok").replies[0].buttons[1]
    assert "gets bow+1" in played.press("gm", played.group, second).text


def test_a_removal_with_words_left_over_only_asks(played):
    assert played.say("gm", "/remove Ogre from the room").buttons == ["/remove Ogre"]
    assert "Ogre" in played.say("gm", "/party").text


def test_a_players_emote_with_a_gms_word_gets_no_reply(played):
    played.say("gm", "/fight")
    assert played.say("ann", "/จบ ข่าว").replies == []


def test_an_import_records_no_change_to_a_character_that_it_replaced(played, tmp_path):
    campaign = exported(played)
    played.say("gm", "/hurt Ogre 4")
    send_file(played, tmp_path, campaign)
    played.say("ann", "/confirm")
    assert "5 → 9" not in played.say("gm", "/history Ogre").text
