"""What can be done with a check in any game. Each game has its own `/check` and `/try`."""

from typing import Annotated

from luktao.play import check_wording, checks, dispatch
from luktao.play.context import AnyContext
from luktao.play.game_view import AnyView
from luktao.play.pauses import Pause, Question
from luktao.reading.commands import Commands
from luktao.reading.power_text import HP
from luktao.reading.slots import All, Says, a_number
from luktao.slots.check_labels import NamedCheck, PreparedLabel
from luktao.slots.check_text import PostedCheck, WrittenCheck, spot_checks
from luktao.table.actions import Choice, action
from luktao.table.game import AnyCharacter
from luktao_rules.refusal import Refusal
from luktao_rules.scene import AnyCheck

commands = Commands(spotters=[spot_checks])


@commands.form("check/written")
def open_written(ctx: AnyContext, check: WrittenCheck) -> Pause | None:
    return dispatch.run(ctx, check)


@commands.add("posted_check", private=True)
def open_posted(ctx: AnyContext, check: PostedCheck = None) -> Pause | None:
    return dispatch.run(ctx, check) if check else None


@commands.form("check/close", keywords=("off",), private=False)
def close_some(ctx: AnyContext, every: All = False, unknown: Says = "") -> Question | None:
    checks.require_open(view := ctx.view)
    open_now = ctx.scene.checks
    if not open_now[1:] and not (unknown and open_now[0].label):
        close(ctx, open_now[0].id)
    elif every:
        ctx.tell("check.all_closed", count=len(open_now))
        ctx.scene.checks = []
    else:
        each_one = [
            Choice(check_wording.button(view, e), action("check/close_one", check=e.id), ctx.user)
            for e in open_now
        ]
        all_of_them = [ctx.again(ctx.t("check.button.all"), every=True)] if open_now[1:] else []
        return Question("check.close_which", each_one + all_of_them)
    return None


@commands.form("check/close_one", keywords=("off",), whole=True, private=False)
def close(ctx: AnyContext, check: NamedCheck) -> None:
    ctx.scene.checks.remove(found := checks.find(ctx.scene, check))
    if found.label and found.had_company:
        ctx.tell("check.closed_labelled", label=check_wording.label(found))
    else:
        ctx.tell("check.closed")


@commands.form(
    "check/change",
    keywords=("change",),
    fillers=("c",),
    whole=True,
    private=False,
)
def change(
    ctx: AnyContext, difficulty: Annotated[int, a_number()], check: NamedCheck = 0
) -> Question | None:
    """Change an open check's difficulty. All else about it stays, including who has tried it."""
    checks.require_open(view := ctx.view)
    open_now = ctx.scene.checks
    if not check and open_now[1:]:
        each_one = [ctx.again(check_wording.button(view, each), check=each.id) for each in open_now]
        return Question("check.change_which", each_one)
    found = checks.find(ctx.scene, check or open_now[0].id)
    if found.ways[1:]:
        raise Refusal("check.change_has_ways")
    ctx.system.checks.set_difficulty(found.ways[0], difficulty, ctx.game.options)
    open_now.remove(found)
    checks.begin(ctx, found)
    return None


@commands.add("skip_check")
def skip_check(ctx: AnyContext, hero: AnyCharacter, check: int) -> None:
    (found := checks.find(ctx.scene, check)).judged.append(hero.id)
    if found.label and found.had_company:
        ctx.tell("check.skipped_labelled", name=hero, label=check_wording.label(found))
    else:
        ctx.tell("check.skipped", name=hero)
    for what, amount in found.price.items():
        # Only the GM knows whether it could be left alone, as a vent can and a rockfall cannot.
        price = ctx.system.checks.price_text(ctx.t, what, amount)
        label = ctx.t("check.button.pay_anyway", name=hero.name, price=price)
        ctx.offer(Choice(label, action("pay_anyway", hero=hero, what=what, amount=amount)))


@commands.add("pay_anyway", gm=True)
def pay_anyway(ctx: AnyContext, hero: AnyCharacter, what: str, amount: int) -> None:
    pool = what.upper() if what.upper() in ctx.system.powers.missing(hero.sheet) else HP
    ctx.system.powers.harm(ctx, hero, pool, amount)


def _has_prepared_here(view: AnyView) -> None:
    if not (view.remote and view.prepared):
        raise Refusal("check.none_open")


@commands.form("check/prepared", whole=True)
def name_prepared(ctx: AnyContext, label: PreparedLabel) -> None:
    checks.begin(ctx, _take(ctx, label))


@commands.form("check/all_prepared", whole=True, needs=_has_prepared_here)
def list_prepared(ctx: AnyContext) -> None:
    for check in ctx.view.prepared:
        check_wording.repeat(ctx, check, with_names=True)
        checks.offer_to_open(ctx, check)


@commands.form("check/discard", keywords=("off",), whole=True, needs=_has_prepared_here, rank=-1)
def discard_prepared(ctx: AnyContext, label: PreparedLabel) -> None:
    ctx.say("check.closed_labelled", label=_take(ctx, label).label)


@commands.add("open_prepared", gm=True, private=True)
def open_prepared(ctx: AnyContext, label: str, scene: str) -> None:
    check = _take(ctx, label)
    ctx.say("check.opened_in_group")
    with ctx.visiting(scene):
        checks.begin(ctx, check)


def _take(ctx: AnyContext, label: str) -> AnyCheck:
    if check := checks.take_prepared(ctx, label):
        return check
    raise Refusal("tap.stale")
