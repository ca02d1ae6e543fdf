"""Each rule of the Status system, S1 to S23, played through the real engine."""

import pytest

from tests.post.campaigns import exported, send_file

ANN = "/new Ann HP 3 SP 2 Str 1 Acc 1+1 (Elf) Agi 1+2 (Elf) Vit 1 Cha 1 Plt 1"
BO = "/new Bo HP 2 SP 2 Str 2 Acc 0 Agi 1 Vit 0 Cha 1 Plt 3"


@pytest.fixture
def say(table):
    """Ann has Cmb 6, Bo 3 and the Drone 4."""

    def say(name, text, *dice):
        table.dice.chosen += dice
        answer = table.say(name, text)
        assert answer.dice == list(dice)
        return answer.text

    say("gm", "/lang en\n/gm")
    say("ann", ANN)
    say("bo", BO)
    say("gm", "/npc Drone HP 4 Str 2 Acc 1 Agi 1 Vit 1 Plt 2")
    return say


def has(text, *parts):
    assert [part for part in parts if part not in text] == [], text


def test_s1_cmb_is_the_sum_and_a_stat_may_be_zero_but_not_negative(say):
    has(say("bo", "/sheet"), "Str 2", "Acc 0", "Agi 1", "Cmb 3", "Level 1", "EXP 0/10", "Point 0")
    has(say("bo", "/edit Str: -1"), "can't be negative")
    has(say("bo", "/edit Str 1-5 (cursed)"), "Str 0", "Cmb 1")


def test_s2_only_bonuses_and_the_gm_pass_a_maximum(say):
    say("gm", "/exp Bo 10")
    has(say("bo", "/spend plt"), "GM to approve")
    has(say("bo", "/sheet"), "Plt 3", "Point 1")
    has(say("gm", "/ok"), "Plt 4", "Point 0")
    assert "maximum" not in say("bo", "/sheet")
    card = say("ann", "/edit Agi +2 (boots)")
    assert "Agi 5 (1+2 Elf +2 boots)" in card
    assert "maximum" not in card


def test_s3_three_skills_with_an_upgrade_counting_as_one(say):
    say("gm", "/edit Ann Point 6")
    say("ann", "/skill Aim cmb+1 1sp\n/skill Cook\n/skill Sing")
    has(say("ann", "/skill cook"), "Cook Lv.2", "Point 2")
    has(say("ann", "/skill Deadeye from Aim"), "Deadeye Lv.2 (Cmb+1, 1 SP)", "Point 1")
    has(say("ann", "/skill Dance"), "GM to approve")
    assert say("ann", "/sheet").count("Skill:") == 3


def test_s3_two_items(say):
    has(say("ann", "/item Rifle atk 3\n/item Rope\n/item rifle atk 2"), "rifle (Atk 2)")
    has(say("ann", "/item Lamp"), "GM to approve")
    has(say("ann", "/sheet"), "Items: rifle (Atk 2), Rope")


def test_s3_a_skill_applies_only_when_named_and_is_paid_for(say):
    say("gm", "/edit Bo Skills: Rage str+2 1sp, Smash atk+2")
    say("gm", "/fight Bo vs Drone")
    has(say("bo", "/attack Rage"), "Cmb 5 > 4", "SP 1/2", "HP 3/4")
    has(say("gm", "/attack"), "Cmb 4 > 3", "HP 1/2")


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("HP 1", "Point 4"),
        ("Str 2", "Point 3"),
        ("HP 5 Str 0 Cha 0", "Point 2"),
        ("HP 3 SP 1\nSkills: Cook", "Point 0"),
        ("HP 4 SP 2", "Over the budget of 5 Points by 1"),
        ("HP 5 Str 1+2 (Elite)\nTrait: Elite: +1 Point", "Over the budget of 5 Points by 1"),
        ("HP 1 Level 3", "Starts with extra Levels"),
        ("HP 0", "HP goes from 1"),
    ],
)
def test_s4_the_budget(say, sheet, expected):
    has(say("cy", f"/new Cy {sheet}"), expected)


def test_s4_the_budget_is_a_setting_that_binds_no_npc(say):
    has(say("cy", "/new Cy HP 7"), "Over the budget of 5 Points by 2")
    say("gm", "/settings budget 8")
    has(say("cy", "/sheet"), "Point 1")
    assert "Over" not in say("gm", "/npc Titan HP 50 Str 9")
    has(say("gm", "/npc Mist"), "HP 1/1", "Cmb 0")


def test_s4_a_level_is_not_swallowed_by_a_sheet_over_budget(say):
    say("cy", "/new Cy HP 7")
    has(say("gm", "/exp Cy 10"), "Point 1")
    has(say("cy", "/spend str\n/sheet"), "Str 2", "Point 0", "Over the budget of 5 Points by 2")


def test_s6_exp_is_spent_and_carries_over(say):
    has(say("gm", "/exp Ann 9"), "Level 1 · EXP 9/10 · Point 0")
    has(say("gm", "/exp Bo 27"), "Level 3 · EXP 2/20 · Point 2")
    has(say("gm", "/exp Ann 361"), "Level 10 · EXP 100/55 · Point 9")


def test_s7_a_point_raises_the_current_value_too(say):
    say("gm", "/hurt Ann 1\n/exp Ann 10")
    has(say("ann", "/spend hp"), "HP 3/4", "Point 0")
    has(say("ann", "/spend str"), "That takes 1 Point")


def test_s8_only_the_gm_restores_and_no_edit_does(say):
    say("gm", "/hurt Ann 2\n/hurt Ann sp 2\n/episode")
    has(say("ann", "/heal Ann"), "Only the GM")
    say("ann", ANN)
    has(say("gm", "/ok"), "HP 1/3", "SP 0/2")
    has(say("gm", "/heal Ann sp 1"), "SP 1/2")
    has(say("gm", "/heal Ann 9"), "HP 3/3")
    has(say("gm", "/heal all"), "SP 2/2")


def test_s9_a_difficulty_is_met_at_that_value(say):
    has(say("ann", "/try agi 3c"), "Agi 3 ≥ 3c ✅")
    has(say("ann", "/try agi 7c"), "Agi 3 < 7c")


def test_s10_a_short_try_is_free_until_it_is_tried_again(say):
    say("gm", "/check str 2c 2sp")
    has(say("ann", "/try\n/sheet"), "1 short", "SP 2/2")
    has(say("ann", "/try"), "Failure", "SP 0/2")
    has(say("ann", "/try agi 1c"), "That takes 1 SP")
    say("bo", "/try str 3c")
    has(say("ann", "/assist"), "That takes 1 SP")


def test_s11_helpers_add_their_stat_and_all_pay(say):
    say("gm", "/check str 3c")
    say("ann", "/try")
    has(say("bo", "/assist"), "Str 3 (1+2) ≥ 3c ✅", "Ann · SP 1/2", "Bo · SP 1/2")
    say("gm", "/check str 3c solo")
    has(say("ann", "/try"), "Failure", "SP 0/2")
    has(say("bo", "/assist"), "barred")


def test_s12_a_special_chance_is_rolled_once_each_and_on_success(say):
    say("gm", "/check agi 1c 10%")
    has(say("ann", "/try", 10), "d100 = 10 ✅")
    has(say("bo", "/try", 11), "d100 = 11, not this time")
    has(say("ann", "/try"), "has had their try")
    say("gm", "/check agi 4c 100% solo")
    assert "d100" not in say("ann", "/try")


def test_s13_stat_against_stat_is_free(say):
    has(say("ann", "/contest Bo agi"), "Agi 3 > 1: Ann wins")
    has(say("ann", "/contest Bo str"), "Str 1 < 2: Bo wins")
    has(say("ann", "/contest Bo cha\n/sheet"), "Cha 1 = 1: a draw", "SP 2/2")


def test_s14_the_higher_cmb_hits_whoever_attacked_once_a_round(say):
    say("gm", "/fight")
    has(say("bo", "/attack\n/sheet"), "Cmb 3 < 4", "Bo loses 1 HP", "HP 1/2", "SP 2/2")
    has(say("bo", "/attack"), "has had this round's turn")
    has(say("ann", "/attack"), "Cmb 6 > 4", "Drone loses 1 HP", "HP 3/4")
    say("gm", "/edit Drone Str 4")
    has(say("gm", "/attack Ann"), "Cmb 6 = 6", "HP 2/3", "HP 2/4", "Round 2")


@pytest.mark.parametrize(
    ("items", "order", "hit"),
    [
        ("Rope", "", "loses 1 HP (Atk 1 − Vit 2, at least 1)"),
        ("Knife atk 2, Rifle atk 5", "", "loses 3 HP (Rifle 5 − Vit 2)"),
        ("Knife atk 2, Rifle atk 5", "Knife", "loses 1 HP (Knife 2 − Vit 2, at least 1)"),
        ("Rifle atk 5", "unarmed", "loses 1 HP (Atk 1"),
        ("Laser atk 2 pierce, Rifle atk 3", "", "loses 2 HP (Laser 2, piercing)"),
        ("Rifle atk 3", "pierce", "loses 3 HP (Rifle 3, piercing)"),
    ],
)
def test_s15_attack_less_vit(say, items, order, hit):
    say("ann", f"/item {items}")
    say("gm", "/edit Drone Vit 2")
    say("gm", "/fight")
    has(say("ann", f"/attack Drone {order}"), hit)


def test_s16_allies_add_cmb_deal_one_hit_and_are_all_hit(say):
    say("ann", "/item Rifle atk 3")
    say("gm", "/fight")
    say("ann", "/team")
    say("bo", "/team")
    has(say("bo", "/attack"), "Cmb 9 > 4", "Drone loses 2 HP (Rifle 3 − Vit 1)")
    has(say("ann", "/attack"), "one turn a round")
    say("gm", "/edit Drone Str 8 Saw atk 2")
    say("bo", "/auto take it")
    has(
        say("gm", "/attack Bo"),
        "Cmb 10 > 9",
        "Ann loses 1 HP",
        "Bo loses 2 HP",
        "Bo is unconscious",
    )
    has(say("ann", "/attack"), "Cmb 6 < 10")


def test_s16_nobody_is_put_in_a_team_by_another_player(say):
    say("gm", "/fight")
    has(say("bo", "/team Ann\n/attack"), "Cmb 3 < 4")


def test_s17_a_piloted_fight_compares_plt(say):
    say("gm", "/fight plt")
    has(say("ann", "/attack"), "Plt 1 < 2", "HP 2/3")
    has(say("bo", "/attack"), "Plt 3 > 2", "HP 3/4")


def test_s18_a_player_pays_to_escape_and_an_npc_rolls(say):
    say("gm", "/hurt Bo sp 2\n/fight")
    has(say("bo", "/flee"), "That takes 1 SP")
    has(say("ann", "/attack\n/flee"), "Ann gets away · SP 1/2")
    has(say("gm", "/flee", 51), "No escape")
    has(say("gm", "/flee"), "has had this round's turn")
    assert "back in the fight" not in say("gm", "/heal Ann")
    say("bo", "/pass")
    has(say("gm", "/flee", 50), "Gets away", "Victory to Bo")


def test_s18_only_a_knockout_that_could_be_fled_waits(say):
    say("gm", "/edit Drone Saw atk 2\n/fight")
    has(say("bo", "/attack"), "Bo is unconscious")
    say("gm", "/heal Bo\n/hurt Bo sp 2")
    has(say("gm", "/attack Bo", 1), "Bo is unconscious")


def test_s18_at_the_deadline_the_default_is_to_flee(say, table):
    say("gm", "/edit Drone Saw atk 2\n/npc Wasp HP 1 Cmb 5 Sting atk 2\n/deadline 1d")
    say("gm", "/fight Bo vs Drone Wasp")
    say("bo", "/pass")
    has(table.wait(25 * 3600).text, "would knock out Bo", "Wasp passes")
    has(table.wait(25 * 3600).text, "Bo gets away · SP 1/2", "Victory")


def test_s18_a_waiting_hit_travels_in_an_export(say, table, tmp_path):
    say("gm", "/edit Drone Saw atk 2\n/fight\n/attack Bo")
    send_file(table, tmp_path, exported(table))
    has(say("ann", "/confirm"), "To flee or face it: Bo")
    has(say("gm", "/defend take it"), "Bo loses 2 HP (Saw 2", "Bo is unconscious")


def test_s19_a_hopeless_fight_ends_in_one_reply(say):
    say("gm", "/fight Ann vs Drone")
    has(say("ann", "/odds"), "Victory to Ann in 4 exchanges", "Drone loses 4 HP, unconscious")
    has(say("ann", "/finish"), "Only the GM")
    has(say("gm", "/finish"), "4 exchanges", "Cmb 6 > 4", "HP 0/4", "Victory to Ann")


def test_s19_the_largest_fight_ends_in_a_reply_that_fits_a_phone(say):
    say("gm", "/npc Red HP 999 Str 3 x98")
    say("gm", "/npc Blue HP 998 Str 3 x99")
    say("gm", "/fight Red vs Blue")
    reply = say("gm", "/finish")
    assert "🏁" in reply
    assert len(reply.splitlines()) < 25


@pytest.mark.parametrize(
    "line", ["rounds 2 Ann vs Drone", "Ann vs Drone 2 rounds", "Ann รอบ2 vs Drone"]
)
def test_s19_a_race_against_time_goes_turn_by_turn(say, line):
    has(say("gm", f"/fight {line}"), "Ann vs Drone", "2 rounds left")
    has(say("gm", "/finish"), "turn by turn")
    say("ann", "/attack")
    has(say("gm", "/pass"), "Last round")
    has(say("ann", "/odds"), "Time runs out undecided, after 2 exchanges", "HP 1/4")
    say("ann", "/attack")
    has(say("gm", "/attack"), "HP 1/4", "Time's up", "undecided")


def test_s20_the_absent_attack_if_stronger_flee_a_stronger_side_and_else_pass(say):
    say("cy", "/new Cy HP 3")
    say("gm", "/fight")
    has(say("ann", "/away"), "Cmb 6 > 4")
    say("gm", "/edit Drone Str 20")
    has(say("bo", "/away"), "Bo gets away · SP 1/2")
    has(say("cy", "/away"), "Cy passes")


def test_s20_the_absent_who_are_weaker_on_the_stronger_side_pass(say):
    say("gm", "/fight")
    has(say("bo", "/away"), "Bo passes")


def test_s21_a_fallen_player_loses_exp_and_waits_to_be_healed(say):
    say("gm", "/exp Ann 17\n/fight")
    has(say("gm", "/hurt Ann 9"), "HP 0/3", "loses 7 EXP")
    has(say("ann", "/sheet"), "Level 2 · EXP 0/15 · Point 1", "Unconscious")
    has(say("ann", "/try agi 1c"), "unconscious")
    has(say("ann", "/spend hp"), "unconscious")
    has(say("gm", "/edit Ann HP 5"), "HP 0/5")
    has(say("gm", "/heal Ann 1"), "HP 1/5", "back in the fight")


def test_s22_each_later_fall_costs_one_of_the_stats_above_zero(say):
    say("gm", "/hurt Bo 2\n/hurt Bo 2\n/heal Bo")
    has(say("gm", "/hurt Bo 2\n/heal Bo", 2), "d4 = 2", "Agi 0", "Cmb 2")
    has(say("gm", "/hurt Bo 2\n/heal Bo", 3), "d3 = 3", "Plt 2")
    say("bo", BO)
    has(say("gm", "/ok"), "Agi 0", "Plt 2", "Point 0")


def test_s23_an_npc_faints_at_zero_and_dies_below_it(say):
    has(say("gm", "/hurt Drone 4"), "HP 0/4", "unconscious")
    has(say("gm", "/hurt Drone 1"), "HP -1/4", "dead")


def test_a_crowd_is_played_briefly_and_not_forecast(say):
    say("gm", "/npc Red HP 9 Str 3 x40")
    say("gm", "/npc Blue HP 99 Str 4 x40")
    say("gm", "/fight Red vs Blue")
    has(say("ann", "/odds"), "60 fighters at most")
    reply = say("gm", "/pass all")
    has(reply, "Red1 is unconscious", "/turn", "Round 2")
    assert len(reply.splitlines()) < 45
