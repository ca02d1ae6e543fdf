"""Which check a roll is for, and what comes of it."""

import re
from collections.abc import Mapping

from luktao.games.risus.aliases import Ctx, Hero
from luktao.games.risus.options import FUNKY, SCORING
from luktao.play import checks
from luktao.play.check_rules import CheckRules
from luktao.play.pauses import Question
from luktao.table.actions import Action
from luktao.telling.phrases import from_sheet
from luktao.text.catalog import Language
from luktao.text.word_patterns import whole_word
from luktao_rules.risus.scene import Check
from luktao_rules.risus.scoring import SCORINGS
from luktao_rules.risus.sheet import SIZES
from luktao_rules.scene import Target, target_of

_PLAIN_DICE = re.compile(r"[0-9]+d([0-9]+)")
_DICE = "dice"


class RisusChecks(CheckRules):
    opened = "risus.check.opened"

    def price_patterns(self) -> Mapping[str, str]:
        return {_DICE: whole_word("sheet", "dice")}

    def price_text(self, t: Language, what: str, amount: int) -> str:
        return t("risus.check.dice", count=amount)

    def set_difficulty(self, way: Target, difficulty: int, options: Mapping[str, int]) -> None:
        SCORINGS[options.get(SCORING.word, SCORING.default)].check_target(difficulty)
        way.target = difficulty

    def takes_plain_dice(self, notation: str, options: Mapping[str, int]) -> bool:
        """Plain dice are added up, so they meet a check only under the usual scoring."""
        dice = _PLAIN_DICE.fullmatch(notation)
        sizes = SIZES if options.get(FUNKY.word) else SIZES[:1]
        return bool(dice and int(dice[1]) in sizes and not options.get(SCORING.word))


def meant(
    ctx: Ctx, who: int, cliche: str, target: int | None, picked: int | None, again: Action
) -> Check | Question | None:
    """The check that a roll is for.

    Never one with another target. It may be one already tried, so that the reply can say so.
    """
    if ctx.in_secret or picked == checks.NO_CHECK or not (picked or ctx.view.scene.checks):
        return None
    among = [checks.find(ctx.scene, picked)] if picked else checks.in_play(ctx.scene)
    among = [each for each in among if target in (None, target_of(each, who, cliche))]
    fitting = [each for each in among if target_of(each, who, cliche)]
    if picked and among and not fitting:
        raise checks.no_way(ctx.view, among[0])
    if picked:
        return next(iter(fitting), None)
    tried = (each for each in among[-1:] if who in each.judged)
    spent = next((each for each in tried if not checks.is_left_behind(ctx.view, each)), None)
    return checks.meant(ctx, who, fitting, again, may_be_none=True) or spent


def judge(
    ctx: Ctx, hero: Hero, cliche: str, total: int, target: int | None, check: Check | None
) -> None:
    if check and not check.is_open_to(hero.id):
        if hero.id in check.judged:
            ctx.say("risus.check.already_judged")
        else:
            ctx.say("risus.check.not_for_you", name=hero)
        check = None
    if check:
        target = target_of(check, hero.id, cliche)
        check.judged += [hero.id] if hero.id else []
    if target:
        checks.tell_verdict(ctx, total, target, check)
    if check and target and total < target:
        _pay(ctx, hero, cliche, check.price.get(_DICE, 0))


def _pay(ctx: Ctx, hero: Hero, name: str, dice: int) -> None:
    if dice and (cliche := hero.sheet.find(name)):
        cliche.lose(dice)
        price, now = ctx.t("risus.check.dice", count=dice), from_sheet(hero, f" · {cliche}")
        ctx.tell("risus.check.price_paid", name=hero, price=price, now=now)
