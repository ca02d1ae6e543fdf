"""Risus, as the shared commands see it."""

from functools import partial
from typing import ClassVar

from luktao.chat.replies import Row
from luktao.games.risus import (
    advancing,
    budgets,
    checking,
    combat,
    grammar,
    inappropriate,
    menus,
    odds,
    options,
    prefixes,
    rolls,
    roster,
    rows,
    sidekicks,
    slots,
    team_losses,
    teamwork,
    upkeep,
)
from luktao.games.risus.aliases import Ctx, Hero, View
from luktao.games.risus.house import RisusHouseRules
from luktao.games.risus.powers import RisusPowers
from luktao.games.risus.wishes import Wish
from luktao.play import checks, fights
from luktao.play.combat import Combat
from luktao.play.system import System, Written
from luktao.play.wait import Wait
from luktao.reading.typed import Typed
from luktao.table.actions import Choice
from luktao.table.game import Character, Game
from luktao_rules.effects import Effect
from luktao_rules.refusal import Refusal
from luktao_rules.risus.scene import Fight, Scene
from luktao_rules.risus.sheet import Cliche, Gear, Sheet


class _Combat(Combat[Sheet, Scene]):
    turn_moves = staticmethod(menus.turn)
    shared_moves = staticmethod(menus.shared_attacks)
    leader = staticmethod(teamwork.known_leader)
    play_turn = staticmethod(combat.play_turn)
    withdraw = staticmethod(combat.withdraw)

    def begin(self, ctx: Ctx, options: dict[str, int]) -> Fight:
        return Fight(id=ctx.game.next_id())

    def is_mid_exchange(self, scene: Scene) -> bool:
        unplaced = any(team.loss for team in fights.running(scene).teams)
        return unplaced or any(not each.contest for each in scene.exchanges)

    def ended(self, ctx: Ctx, winners: list[int]) -> None:
        ctx.scene.exchanges = [each for each in ctx.scene.exchanges if each.contest]
        if winners:
            ctx.say("risus.fight.fate")
        fights.offer_healing(ctx)

    def rows(self, ctx: Ctx) -> list[Row]:
        fight = fights.running(ctx.scene)
        teams = [each for each in fight.teams if each.members[1:]]
        found = [Row(teamwork.describe(ctx, fight, each, names_only=True)) for each in teams]
        if fight.desperate:
            found.append(Row(ctx.t("risus.fight.desperate"), style="muted"))
        return found


class Risus(System[Sheet, Scene]):
    name = "risus"
    game_type, character_type = Game[Sheet, Scene], Character[Sheet]
    scene_type = Scene
    written_type = Sheet
    commands = tuple(
        each.commands
        for each in (
            combat,
            inappropriate,
            teamwork,
            team_losses,
            rolls,
            prefixes,
            upkeep,
            advancing,
            odds,
        )
    )
    options = options.BUDGET, options.CAP
    lacks = ()
    instead_of: ClassVar = {"flee": "risus.no_fleeing"}
    rolls_take_modifiers = True
    ready_made = 4
    rule_words = (
        "creation",
        "rolling",
        "pump",
        "luck",
        "target",
        "contest",
        "fight",
        "inappropriate",
        "no_cliche",
        "team",
        "advancement",
    )

    own_labels = ("tale",)

    erase = staticmethod(upkeep.erase)
    rename = staticmethod(upkeep.rename)
    claims = staticmethod(grammar.claims)
    check_limits = staticmethod(grammar.check_limits)
    npc_starts = staticmethod(roster.npc_starts)
    over_budget = staticmethod(budgets.over)
    sheet_rows = staticmethod(rows.sheet_rows)
    glance_rows = staticmethod(rows.glance_rows)
    party_rows = staticmethod(rows.party_rows)
    typed_move = staticmethod(menus.typed_move)
    implied_command = staticmethod(slots.implied_roll)
    checks = checking.RisusChecks()
    tidy = staticmethod(combat.carry_on)
    combat = _Combat()
    house = RisusHouseRules()
    powers = RisusPowers()

    def read_sheet(self, text: str, *, npc: bool) -> Written:
        written = grammar.read(text, npc=npc)
        if npc and not written.content.cliches:
            raise Refusal("risus.npc_usage")
        grammar.check_limits(written.content)
        return written

    def read_changes(self, typed: Typed[View], text: str) -> Written:
        if renamed := slots.renaming(typed, text):
            return Written(None, renamed=renamed)
        sheet = typed.view.known.sheet(typed.found["hero"])
        if sheet and len(sheet.cliches) == 1 and (dice := text.strip("()")).isdecimal():
            text = f"{sheet.cliches[0].name}({dice})"
        if grammar.claims(text := slots.changes_spelled_out(typed, text)):
            typed.accept()
        written = grammar.read(text, npc=False, name_first=False)
        if written.content == Sheet() and not written.name:
            raise Refusal("risus.edit_usage")
        slots.refuse_a_loss(written.content)
        return written

    def sheet_from(self, ctx: Ctx, written: Sheet, old: Hero | None, npc: bool) -> Sheet:
        if not old:
            return written
        sidekicks.count_as_played(ctx, old, written)
        return upkeep.rewritten(old.sheet, written)

    def amend(self, ctx: Ctx, copy: Hero, written: Sheet) -> None:
        sidekicks.count_as_played(ctx, copy, written)
        upkeep.merge(copy.sheet, written)

    def line_row(self, ctx: Ctx, hero: Hero) -> Row:
        fight = ctx.scene.fight
        in_team = teamwork.hands(ctx, fight, hero.id) if fight and fight.full_team(hero.id) else {}
        return rows.line_row(ctx, hero, in_team.get(hero.id))

    def rest(self, sheet: Sheet) -> None:
        sheet.refill()
        sheet.effects = []
        for cliche in sheet.cliches:
            cliche.lost = 0

    def values(self, sheet: Sheet) -> dict[str, int]:
        luck = {"🍀": sheet.lucky_left} if sheet.lucky_shots else {}
        luck |= {"🧭": sheet.quest_left} if sheet.quest_dice else {}
        return {each.name: each.dice for each in sheet.cliches} | luck

    def keep_in_bounds(self, sheet: Sheet) -> None:
        sheet.lucky_spent = min(sheet.lucky_spent, sheet.lucky_shots)
        sheet.quest_spent = min(sheet.quest_spent, sheet.quest_dice)
        for cliche in sheet.cliches:
            cliche.lose(0)

    def suggestions(self, view: View, hero: Hero) -> list[Choice]:
        if view.remote:
            return []
        if hero.sheet.grants:
            return advancing.go_buttons(view)
        best = hero.sheet.usable()[:1]
        return [_roll(hero, each, view.t("risus.button.roll", cliche=each.name)) for each in best]

    def roll_choices(self, hero: Hero) -> list[Choice]:
        return [_roll(hero, each, each.name) for each in hero.sheet.cliches if each.dice]

    def has_fallen(self, hero: Hero) -> bool:
        spent = [not each.dice for each in hero.sheet.cliches]
        return any(spent) if hero.npc else all(spent)

    def items(self, sheet: Sheet) -> list[Gear]:
        return sheet.gear

    def effects(self, sheet: Sheet) -> list[Effect]:
        return sheet.effects

    def modifiable(self, sheet: Sheet) -> dict[str, str]:
        return {each.name: each.name for each in sheet.cliches}

    def abilities(self, sheet: Sheet) -> list[Cliche]:
        return sheet.cliches

    def defences(self, view: View, sheet: Sheet) -> dict[str, str]:
        return {each.name: str(each) for each in sheet.usable() + sheet.cliches}

    def waits(self, ctx: Ctx) -> list[Wait]:
        to_meet = checks.waits(ctx, partial(rolls.moves_for, ctx.view))
        parts = combat, inappropriate, team_losses, teamwork
        return [wait for each in parts for wait in each.current_waits(ctx)] + to_meet

    def episode_began(self, ctx: Ctx) -> None:
        if any(ctx.sheets[each.id].quest_spent for each in ctx.view.figures if not each.npc):
            ctx.tell("risus.quest_refilled")
        for sheet in ctx.sheets.values():
            sheet.refill()
        if any(ctx.sheets[each.id].lucky_shots for each in ctx.view.figures if not each.npc):
            ctx.tell("risus.luck_refilled")


def _roll(hero: Hero, cliche: Cliche, label: str) -> Choice:
    return fights.move([hero.id], label, "roll/cliche", using=Wish(cliche.name))
