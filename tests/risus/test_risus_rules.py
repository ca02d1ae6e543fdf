"""Each numbered rule of docs/risus.md, played at a table and checked against the stored game."""

import pytest

from luktao.games.risus import SYSTEM
from luktao.table.codec import decode, decode_table


class Play:
    def __init__(self, table):
        self.table = table
        table.say("gm", "/lang en\n/gm")

    def __call__(self, name, text, *dice):
        """Exactly these dice must fall."""
        self.table.dice.chosen += dice
        answer = self.table.say(name, text)
        assert answer.dice == list(dice), answer.text
        return answer.text

    def cast(self, *npcs, **sheets):
        for name, sheet in sheets.items():
            self(name, f"/new {name.title()}\n{sheet}")
        for npc in npcs:
            self("gm", f"/npc {npc}")
        return self

    def fight(self, *npcs, **sheets):
        self.cast(*npcs, **sheets)("gm", "/fight")
        return self

    def team(self, *npcs, **sheets):
        self.fight(*npcs, **sheets)
        for name in sheets:
            self(name, "/team")
        return self

    @property
    def game(self):
        return decode(decode_table(self.table.state).game, SYSTEM.game_type)

    @property
    def ratings(self):
        sheets = (each.sheet for each in self.game.characters.values())
        return " ".join(str(cliche) for sheet in sheets for cliche in sheet.cliches)

    @property
    def standing(self):
        game = self.game
        return [game.characters[who].name for who in game.scenes[""].fight.standing()]


@pytest.fixture
def play(table):
    return Play(table)


def test_r1_notation(play):
    assert play.cast(ann="A(3), B(2/3), C[3], D[2/3]").ratings == "A(3) B(2/3) C[3] D[2/3]"


def test_r2_ten_dice_and_one_each_for_hook_and_tale(play):
    assert "1 die over" in play("ann", "/new Ann\nA(4), B(4), C(4)\nHook: proud\nTale:")
    assert "over" not in play("ann", "/new Ann\nA(4), B(4), C(4)\nHook: proud\nTale: long")
    assert "over the cap" in play("ann", "/new Ann\nA(5)")


def test_r3_luck_and_double_pumps_cost_dice(play):
    assert "2 dice unspent" in play("ann", "/new Ann\nA[3]\nLucky shots: 6")


def test_r4_gear_counts_only_when_named(play):
    play.cast(ann="Soldier(3)\nTools: Kit+2")
    play("ann", "/roll Soldier", 1, 1, 1)
    play("ann", "/roll Soldier Kit", 1, 1, 1, 1, 1)


def test_r5_over_budget_is_playable_and_npcs_have_none(play):
    play.cast(ann="Giant(6), Sage(6)")
    play("ann", "/roll Giant", 1, 1, 1, 1, 1, 1)
    assert "over budget" in play("ann", "/sheet")
    play("gm", "/ok")
    assert "over" not in play("ann", "/sheet") + play("gm", "/npc Titan(30)")


def test_r6_rolls_current_dice_and_never_none(play):
    play.cast(ann="Cook(2/3), Spy(0/2)")
    assert "= 9" in play("ann", "/roll Cook", 4, 5)
    assert "no dice left" in play("ann", "/roll Spy")


def test_r7_half_rounds_up(play):
    play.cast(ann="Cook(3)")("ann", "/roll Cook half", 1, 1)


def test_r8_one_lucky_shot_a_roll_until_the_next_episode(play):
    play.cast(ann="Cook(1)\nLucky shots: 1")
    assert "One lucky shot" in play("ann", "/roll Cook lucky lucky")
    play("ann", "/roll Cook lucky", 1, 1)
    assert "No lucky shots left" in play("ann", "/roll Cook lucky")
    play("gm", "/episode")
    play("ann", "/roll Cook lucky", 1, 1)


def test_r9_pumps(play):
    play.cast(ann="Cook(4), Seer[3]")
    play("ann", "/roll Cook pump 2", *[1] * 6)
    play("ann", "/roll Seer pump 1", *[1] * 5)
    assert "2 at most" in play("ann", "/roll Cook pump 3")
    assert play.ratings == "Cook(2/4) Seer[2/3]"


def test_r10_halves_before_adding(play):
    play.cast(ann="Cook(3)\nLucky shots: 3")("ann", "/roll Cook half pump 1 +2 lucky", *[1] * 6)


def test_r11_equal_succeeds(play):
    play.cast(ann="Cook(2)", bo="Spy(2)")("gm", "/tn 10")
    assert "Success" in play("ann", "/roll Cook", 5, 5)
    assert "Failure" in play("bo", "/roll Spy", 5, 4)


def test_r12_lost_dice_outlast_the_fight(play):
    play.fight("Ogre(1)", ann="Cook(2)")("ann", "/attack", 1, 1, 6)
    play("gm", "/end\n/episode")
    assert play.ratings == "Cook(1/2) Ogre(1)"
    play("gm", "/heal all")
    assert play.ratings == "Cook(2) Ogre(1)"


def test_r13_a_contest_waits_for_both_and_costs_only_pumps(play):
    play.cast(ann="Cook(2)", bo="Spy(2)")("ann", "/contest Bo pump 1")
    assert "Ann wins" in play("bo", "/defend", 2, 2, 2, 1, 1)
    assert play.ratings == "Cook(1/2) Spy(2)"


def test_r14_no_cliche_in_a_contest(play):
    play.cast("Ogre(3)", ann="Cook(4)", bo="Spy(4)")
    assert "Ann wins" in play("ann", "/contest Ogre none", 6, 6, 1, 1, 1, 1, 1)
    play("ann", "/contest Bo none")
    assert "draw" in play("bo", "/defend none", 1, 2, 2, 1)


def test_r15_one_turn_each_in_any_order(play):
    play.fight("Ogre(1)", ann="Cook(1)", bo="Spy(1)")
    assert "To act: Ann, Ogre" in play("bo", "/attack", 1, 1)
    assert "has had this round's turn" in play("bo", "/attack")
    play("gm", "/pass")
    assert "Round 2" in play("ann", "/pass")


def test_r16_the_loser_loses_one_whoever_attacked(play):
    play.fight("Ogre(2)", ann="Cook(2)", bo="Spy(2)", cy="Thug(2)")
    play("ann", "/attack", 1, 1, 6, 6)
    play("bo", "/attack", 3, 3, 3, 3)
    play("cy", "/attack", 6, 6, 1, 1)
    assert play.ratings == "Cook(1/2) Spy(2) Thug(2) Ogre(1/2)"


@pytest.mark.parametrize(("verdict", "left"), [("/ok", 1), ("/no", 3), ("/pass Ann", 3)])
def test_r17_inappropriate_deals_three_only_if_approved(play, verdict, left):
    play.fight("Ogre(4)", ann="Cook(1)")("ann", "/attack inappropriate")
    play("gm", verdict, 6, 1, 1, 1, 1)
    assert play.ratings == f"Cook(1) Ogre({left}/4)"


def test_r17_each_use_is_approved_unless_marked_for_the_fight(play):
    play.fight("Ogre(9)", ann="Cook(2)")("ann", "/attack inappropriate")
    play("gm", "/ok", 6, 6, *[1] * 9)
    play("gm", "/attack")
    play("ann", "/defend inappropriate")
    play("gm", "/ok fight", *[1] * 6, 6, 6)
    play("ann", "/attack", 6, 6, 1, 1, 1)
    assert play.ratings == "Cook(2) Ogre(0/9)"


def test_r18_spare_dice_come_once_go_first_and_vanish(play):
    play.fight("Ogre(2)", ann="Cook(1)", bo="Spy(1)", cy="Thug(1)")
    play("ann", "/attack none", 6, 6, 1, 1, 1, 1)
    play("bo", "/attack none", 6, 6, 1, 1, 1)
    play("cy", "/attack", 6, 6, 6, 1, 1)
    assert play.ratings == "Cook(1) Spy(1) Thug(1) Ogre(1/2)"
    play("gm", "/end\n/fight")
    play("cy", "/attack", 3, 3)


def test_r18_losing_the_temporary_cliche_puts_one_out(play):
    play.fight("Ogre(1)", ann="Cook(4)", bo="Spy(1)")("ann", "/attack none", 1, 1, 6, 6, 6)
    play("gm", "/attack Ann")
    play("ann", "/defend none", 6, 6, 6, 1)
    assert play.standing == ["Bo", "Ogre"]


def test_r19_any_cliche_brought_to_zero_but_not_one_that_was(play):
    play.fight("Ogre(1)", "Imp(1)", ann="Cook(1), Spy(4)", bo="Thug(0/2), Fan(1)")
    play("ann", "/attack Ogre Cook pump 1", 6, 6, 1)
    assert play.standing == ["Bo", "Imp"]
    play("gm", "/heal Ann")
    assert play.standing == ["Ann", "Bo", "Imp"]


def test_r20_the_last_side_standing_wins(play):
    assert "Victory to Ann" in play.fight("Ogre(1)", ann="Cook(1)")("ann", "/attack", 6, 1)
    assert not play.game.scenes


def test_r21_a_member_keeps_to_one_cliche_and_teams_may_be_several(play):
    play.fight("Ogre(9)", ann="Cook(3), Spy(2)", bo="Fan(1)", cy="Thug(2)", di="Nun(1)")
    play("ann", "/team Cook")
    play("bo", "/team")
    play("cy", "/team new")
    assert "Team Ann+Bo, Team Cy+Di" in play("di", "/team")
    assert "keeps to Cook" in play("ann", "/attack Spy")


def test_r22_the_leader_is_fixed_by_the_first_roll_and_the_team_has_one_turn(play):
    play.fight("Ogre(1)", ann="Cook(2)", bo="Spy(2)", cy="Thug(3)")
    play("ann", "/team")
    play("bo", "/team")
    play("ann", "/attack")
    play("ann", "/team leader Bo", 1, 2, 1, 1, 3)
    play("cy", "/team")
    assert "one turn a round" in play("cy", "/attack")
    assert "Bo Spy(2) → 1 2 = 3" in play("gm", "/attack", 3, 1, 2, 1, 1, 1, 1, 1)


def test_r23_members_count_only_sixes(play):
    play.team("Ogre(1)", ann="Cook(4)", bo="Spy(3)", cy="Thug(2)")
    assert "= 23" in play("ann", "/attack", 3, 4, 6, 4, 3, 2, 6, 2, 4, 1)


@pytest.mark.parametrize(("marked", "left"), [(["Cook"], 3), (["Cook", "Spy"], 1)])
def test_r24_three_only_if_every_cliche_is_inappropriate(play, marked, left):
    play.team("Ogre(4)", ann="Cook(2)", bo="Spy(1)")
    for cliche in marked:
        play("gm", f"/mark {cliche}")
    play("ann", "/attack", 6, 6, 6, 1, 1, 1, 1)
    assert play.ratings.endswith(f"Ogre({left}/4)")


def test_r25_a_volunteer_loses_double_and_the_next_roll_is_doubled_once(play):
    play.team("Ogre(2)", ann="Cook(4)", bo="Spy(3)")("ann", "/attack", *[1] * 7, 6, 6)
    play("bo", "/sacrifice")
    assert play.ratings == "Cook(4) Spy(1/3) Ogre(2)"
    play("gm", "/attack", 4, 4, *[1] * 8, 1)
    play("ann", "/attack", *[1] * 5, 2, 2)


def test_r25_a_volunteer_replaces_a_choice_that_broke_the_team(play):
    play.team("Ogre(2)", ann="Cook(4)", bo="Spy(3)", cy="Thug(3)")
    play("ann", "/attack pump 3", *[1] * 13, 6, 6)
    play("ann", "/assign Ann")
    assert play.ratings == "Cook(0/4) Spy(2/3) Thug(2/3) Ogre(2)"
    play("bo", "/sacrifice")
    assert play.ratings == "Cook(1/4) Spy(1/3) Thug(3) Ogre(2)"
    assert "Ann Cook(1/4) ×2" in play("gm", "/attack", 1, 1, *[1] * 6)


def test_r25_six_against_an_inappropriate_cliche(play):
    play.team("Ogre(2)", ann="Cook(8)", bo="Spy(7)")("gm", "/attack inappropriate", 6, 6, *[1] * 15)
    play("bo", "/sacrifice")
    assert play.ratings == "Cook(8) Spy(1/7) Ogre(2)"


def test_r26_disbanding_costs_one_each(play):
    play.team("Ogre(2)", ann="Cook(4)", bo="Spy(1)")("ann", "/team disband")
    assert (play.ratings, play.standing) == ("Cook(3/4) Spy(0/1) Ogre(2)", ["Ann", "Ogre"])


@pytest.mark.parametrize(("rolls_first", "dice"), [(False, 5), (True, 3)])
def test_r26_only_re_forming_at_once_inherits_the_double(play, rolls_first, dice):
    play.team("Ogre(2)", ann="Cook(4)", bo="Spy(3)", cy="Thug(2)")
    play("ann", "/attack pump 2", *[1] * 11, 6, 6)
    play("ann", "/sacrifice")
    play("gm", "/attack Bo" if rolls_first else "/pass")
    if rolls_first:
        play("bo", "/defend", 1, 1, 1, 1)
    play("bo", "/team")
    play("cy", "/team")
    play("bo", "/attack", *[1] * dice, 1, 1)


def test_r27_leaving_drops_to_zero_and_a_leader_disbands(play):
    play.team("Ogre(2)", ann="Cook(4)", bo="Spy(3)", cy="Thug(2)", di="Nun(2)")
    play("di", "/team leave")
    play("ann", "/team leave")
    assert play.ratings == "Cook(0/4) Spy(2/3) Thug(1/2) Nun(0/2) Ogre(2)"


def test_r28_the_last_member_carries_on_at_no_cost(play):
    play.team("Ogre(1)", ann="Cook(2)", bo="Spy(1)")("ann", "/attack", 1, 1, 1, 6)
    assert "Ann carries on alone" in play("ann", "/assign Bo")
    assert play.ratings == "Cook(2) Spy(0/1) Ogre(1)"


def test_r29_one_grant_is_one_go(play):
    play.cast(ann="Cook(1)", bo="Spy(1)")
    assert "Only the GM" in play("ann", "/advance all")
    play("gm", "/advance Ann")
    play("ann", "/advance Cook", 3)
    assert "can't advance yet" in play("ann", "/advance Cook")
    assert "can't advance yet" in play("bo", "/advance Spy")


def test_r30_rolls_what_was_used_at_full_dice(play):
    play.cast(ann="Cook(2/4), Spy(3)")("ann", "/roll Cook", 1, 1)
    play("gm", "/advance all\n/advance all")
    play("ann", "/advance", 1, 1, 1, 1)
    assert "Which one" in play("ann", "/advance")


def test_r31_all_even_succeeds(play):
    play.cast(ann="Aa(4), Bb(3), Cc(2), Dd(1)")
    play("ann", "/roll Aa\n/roll Bb\n/roll Cc\n/roll Dd", *[1] * 10)
    play("gm", "/advance all")
    play("ann", "/advance", 6, 4, 5, 6, 4, 6, 4, 4, 2, 3)
    assert play.ratings == "Aa(4) Bb(4) Cc(3) Dd(1)"
    assert "over" not in play("ann", "/sheet")


@pytest.mark.parametrize(("full", "grown"), [(2, 3), (6, 6)])
def test_r32_the_cap_and_new_cliches(play, full, grown):
    play.cast(ann=f"Cook({full})")("gm", "/advance all")
    play("ann", "/advance Cook", *[2] * full)
    play("ann", "/advance new Spy")
    assert play.ratings == f"Cook({grown})"
    play("gm", "/ok")
    assert play.ratings == f"Cook({full}) Spy(1)"
    assert "none to move" in play("ann", "/advance new Thug")
