"""The free game, as the shared commands see it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import ClassVar

from luktao.chat.layout import phone_lines
from luktao.chat.replies import Meter, Row
from luktao.games.free import (
    amounts,
    grammar,
    implied,
    initiative,
    modifiers,
    rolls,
    scores,
    upkeep,
)
from luktao.games.free.powers import FreePowers
from luktao.games.free.slots import View, npc_rolled_for, rolled_for
from luktao.games.free.upkeep import Ctx, Hero
from luktao.play import cards, fights, stacks
from luktao.play.rolls import COMMON_DICE
from luktao.play.system import System, Written
from luktao.reading.fields import name_and_job
from luktao.reading.typed import Typed
from luktao.table.actions import Choice
from luktao.table.figure import Figure
from luktao.table.game import Character, Game
from luktao.text.catalog import spellings
from luktao.text.fold import name_key
from luktao_rules.dice.roll import Result
from luktao_rules.effects import Effect
from luktao_rules.free.order import Scene
from luktao_rules.free.sheet import Roll, Sheet, Stat
from luktao_rules.refusal import Refusal
from luktao_rules.stack import Stack

_STATS_A_ROW = 3


def _is_an_open_roll(ctx: Ctx) -> bool:
    return ctx.step.action.word == "roll" and not ctx.in_secret


class Free(System[Sheet, Scene]):
    name = "free"
    game_type, character_type = Game[Sheet, Scene], Character[Sheet]
    scene_type, written_type = Scene, Sheet
    commands = tuple(e.commands for e in (rolls, amounts, upkeep, initiative, scores))
    combat = initiative.InOrder()
    powers = FreePowers()
    takes_any_sheet = True
    featured = ("hurt", "heal", "init")
    ready_made = 3
    lacks = ("auto",)
    instead_of: ClassVar = {"check": "free.no_checks", "exp": "free.no_exp"}

    claims = staticmethod(grammar.claims)
    marks = staticmethod(grammar.marks)
    npc_starts = staticmethod(grammar.npc_starts)
    check_limits = staticmethod(Sheet.check_limits)
    modifiable = staticmethod(modifiers.modifiable)
    implied_command = staticmethod(implied.command)
    waits = staticmethod(initiative.waits)

    def read_sheet(self, text: str, *, npc: bool) -> Written:
        written = grammar.read_within_limits(text, name_first=True)
        if not npc and "\n" not in text:
            written.name, job = name_and_job(written.name)
            written.content.notes += filter(None, [job])
        return written

    def read_changes(self, typed: Typed[View], text: str) -> Written:
        written = grammar.read_within_limits(text, name_first=False)
        sheet: Sheet = written.content
        # Unlabelled words may be someone's name, mistyped.
        if (sheet.notes and ":" not in text) or (sheet == Sheet() and not written.name):
            raise Refusal("free.edit_usage")
        typed.accept()
        return written

    def sheet_from(self, ctx: Ctx, written: Sheet, old: Hero | None, npc: bool) -> Sheet:
        kept = [each for each in old.sheet.stats if written.stat(each.name)] if old else []
        sheet = Sheet(kept, effects=old.sheet.effects if old else [])
        stacks.rewrite(sheet.items, written.items)
        sheet.take_in(written)
        return sheet

    def amend(self, ctx: Ctx, copy: Hero, written: Sheet) -> None:
        for new in written.stats:
            old = copy.sheet.stat(new.name)
            if old and not old.is_modifier and new.written[0] in "+-":
                raise Refusal("free.edit.signed", stat=str(new))
            is_lower = old and new.value < old.full and (old.value < old.full or not new.value)
            if is_lower and "/" not in new.written:
                raise Refusal("free.edit.now_or_full", name=new.name, amount=new.value)
        stacks.rewrite(copy.sheet.items, written.items)
        copy.sheet.take_in(written)

    def erase(self, sheet: Sheet, label: str) -> bool:
        before, key = (sheet.stats, sheet.rolls, sheet.notes), name_key(label)
        sheet.stats = [each for each in sheet.stats if name_key(each.name) != key]
        sheet.rolls = [each for each in sheet.rolls if name_key(each.name) != key]
        sheet.notes = [each for each in sheet.notes if name_key(each.partition(":")[0]) != key]
        return (sheet.stats, sheet.rolls, sheet.notes) != before

    def sheet_rows(self, view: View, hero: Hero) -> list[Row]:
        sheet, carried = hero.sheet, ", ".join(map(str, hero.sheet.items))
        stats = modifiers.shown(sheet)
        texts = [" · ".join(stats[at:][:_STATS_A_ROW]) for at in range(0, len(stats), _STATS_A_ROW)]
        texts += [f"🎲 {each}" for each in sheet.rolls]
        texts += [f"{grammar.ITEMS} {carried}"] if carried else []
        notes = [Row(each, style="muted") for each in sheet.notes]
        for score in scores.bare(sheet)[:1]:
            notes.append(Row(view.t("free.sheet.score", stat=score), style="warning"))
        rows = [*self.glance_rows(view, hero), *map(Row, texts), *notes]
        return rows or [Row(view.t("free.sheet.empty"), style="muted")]

    def glance_rows(self, view: View, hero: Hero) -> list[Row]:
        pools = [each for each in hero.sheet.stats if each.full]
        return [Row(str(each), Meter("bar", each.value, each.full)) for each in pools]

    def party_rows(self, view: View, hero: Hero) -> list[Row]:
        """Its pools, and then as many of its other numbers as fit."""
        stats = sorted(modifiers.as_they_stand(hero.sheet).stats, key=lambda each: not each.full)
        texts = [str(e).replace(" +", "+").replace(" -", "-") for e in stats]

        def first(count: int) -> str:
            return " ".join([*texts[:count], "…"] if count < len(texts) else texts)

        if phone_lines(whole := first(len(texts))) <= cards.LINES_AT_A_GLANCE:
            return [Row(whole)] if texts else []
        counts = range(1, len(texts))
        kept = bisect_right(counts, cards.LINES_AT_A_GLANCE, key=lambda n: phone_lines(first(n)))
        return [Row(first(kept) if kept else texts[0])]

    def columns(self, sheet: Sheet) -> dict[str, str]:
        stats = modifiers.as_they_stand(sheet).stats
        return {each.name: each.amount for each in stats}

    def values(self, sheet: Sheet) -> dict[str, int]:
        return {each.name: each.value for each in sheet.stats}

    def rest(self, sheet: Sheet) -> None:
        sheet.effects = []
        for each in sheet.stats:
            each.value = each.full or each.value

    def has_fallen(self, hero: Hero) -> bool:
        return hero.sheet.is_down

    def items(self, sheet: Sheet) -> list[Stack]:
        return sheet.items

    def effects(self, sheet: Sheet) -> list[Effect]:
        return sheet.effects

    def rolls_for(self, ctx: Ctx) -> Figure | None:
        return npc_rolled_for(ctx.view) if ctx.is_gm and _is_an_open_roll(ctx) else None

    def after_dice(self, ctx: Ctx, results: Sequence[Result], says: str) -> None:
        view, is_open_roll = ctx.view, _is_an_open_roll(ctx)
        if figure := rolled_for(view):
            modifiers.tell_of_a_roll(ctx, ctx[figure.id], [each.expression for each in results])
        if figure and is_open_roll:
            amounts.offer(ctx, ctx[figure.id], results, says)
        if is_open_roll and view.scene.fight:
            initiative.take_from_plain_roll(ctx, results, says)

    def counters(self, sheet: Sheet) -> list[Stat]:
        wealth = spellings("things", "money") + spellings("things", "supplies")
        wealth += spellings("command", "exp")
        plain = (each for each in sheet.stats if not each.is_modifier)
        return [
            each
            for each in plain
            if name_key(each.name) in wealth
            or (each.full and grammar.kind_of(each.name) in ("", "slots"))
        ]

    def abilities(self, sheet: Sheet) -> list[Roll]:
        return sheet.rolls

    def dice_names(self, view: View) -> dict[str, str]:
        sheets = map(view.sheet, filter(None, (view.own, npc_rolled_for(view))))
        return {k: v for each in sheets if each for k, v in modifiers.dice_names(each).items()}

    def roll_choices(self, hero: Hero) -> list[Choice]:
        """A skill that is not on the sheet is rolled bare, or with one of its abilities."""
        names = [each.name for each in scores.abilities(hero.sheet) if each.is_modifier]
        plain = [rolls.d20_button(hero, "1d20")] if hero.sheet.is_for_a_d20 else []
        return plain + [rolls.d20_button(hero, e, e) for e in names] + rolls.buttons(hero)

    def usual_dice(self, sheet: Sheet) -> Sequence[str]:
        return () if sheet.is_for_a_d20 else COMMON_DICE

    def suggestions(self, view: View, hero: Hero) -> list[Choice]:
        if view.remote or view.scene.fight:
            return []
        label = view.t("free.button.modifiers")
        mend = fights.move([hero.id], label, "add_modifiers", hero=hero)
        mend.action.typed = label
        return [mend] * bool(scores.bare(hero.sheet)) + rolls.buttons(hero)[:2]

    def tidy(self, ctx: Ctx) -> None:
        super().tidy(ctx)
        scene, present = ctx.scene, ctx.game.characters
        scene.early = {who: each for who, each in scene.early.items() if who in present}
        if (fight := scene.fight) is None:
            return
        fight.initiative = {
            who: each for who, each in fight.initiative.items() if who in fight.fighters
        }
        for who, fighter in fight.fighters.items():
            if ctx[who].sheet.is_down and not fighter.out:
                fight.take_out(who)
                ctx.tell("fight.fell", name=ctx[who])
            elif (
                fighter.may_return and not ctx[who].sheet.is_down and ctx.view.fight_of(who) is None
            ):
                fight.place(who, fight.initiative.get(who))
                ctx.tell("fight.returned", name=ctx[who])
        initiative.pass_over_the_fallen(ctx)
