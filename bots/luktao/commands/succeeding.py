"""`/succeed`: the GM rules that someone passes a check, with no try and at no cost."""

from typing import Annotated

from luktao.play import cast, check_wording, checks, stage, waits
from luktao.play.context import AnyContext
from luktao.play.pauses import Question
from luktao.reading.commands import Commands
from luktao.reading.slots import Says, Slot
from luktao.slots.characters import TargetTerms
from luktao.slots.check_labels import PickedCheck
from luktao.table.figure import Figure
from luktao.telling.phrases import listed
from luktao_rules.scene import AnyCheck

commands = Commands()


@commands.add("succeed", "gm", gm=True, needs=checks.require_open)
def succeed(
    ctx: AnyContext,
    targets: Annotated[cast.Targets | None, Slot(TargetTerms)] = None,
    check: PickedCheck = None,
    says: Says = "",
) -> Question | None:
    among = [checks.find(ctx.scene, check)] if check else ctx.scene.checks
    heroes: list[Figure] = [*cast.targeted_here(ctx, targets)] if targets else _awaited(ctx, among)
    # In Thai, the same word approves a request.
    requests = [] if targets or check else waits.requests(ctx)
    if not targets and (len(heroes) != 1 or requests):
        whom = heroes or stage.party(ctx.view)
        choices = [ctx.again(each.name, targets=cast.Targets([each.id])) for each in whom]
        choices += [waits.verdict_moves(ctx, each.key)[0] for each in requests[:1]]
        return Question("character.whom", choices, command=ctx.t.command("succeed"))
    likely = _likeliest(ctx, among, heroes[0])
    if likely[1:]:
        choices = [ctx.again(check_wording.button(ctx.view, e), check=e.id) for e in likely]
        return Question("check.grant_which", choices, name=listed(heroes))
    passed = likely[0]
    passed.judged += [each.id for each in heroes if each.id not in passed.judged]
    ctx.step.settled = True
    what = check_wording.label(passed) or check_wording.ways(ctx.view, passed)
    ctx.tell("check.granted", name=listed(heroes), check=what)
    ctx.narrate(says)
    return None


def _awaited(ctx: AnyContext, among: list[AnyCheck]) -> list[Figure]:
    """Those who are short of these checks and wait for help, or else those whom they name."""
    held = ctx.system.checks.held(ctx.scene)
    short = [who for who in held if any(each.id == held[who] for each in among)]
    named = [who for each in among for who in each.named if each.is_open_to(who)]
    return [ctx[who] for who in dict.fromkeys(short or named)]


def _likeliest(ctx: AnyContext, among: list[AnyCheck], hero: Figure) -> list[AnyCheck]:
    """The checks that a ruling could be about. It may overturn a failure."""
    tried = ctx.system.checks.held(ctx.scene).get(hero.id)
    failed = [each for each in among if hero.id in each.judged]
    untried = checks.likeliest(among, hero.id)
    return [each for each in among if each.id == tried] or failed + untried or among
