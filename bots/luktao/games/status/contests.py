"""`/contest`: one character's stat against another's."""

from luktao.games.status import slots, wording
from luktao.games.status.aliases import Ctx
from luktao.play import cast, fights
from luktao.play.pauses import Question
from luktao.reading.commands import Commands
from luktao.reading.slots import Says
from luktao.slots.characters import Rivals
from luktao_rules.status import activities
from luktao_rules.status.sheet import COMPARABLE, label

commands = Commands("status")


@commands.add("contest", "play", needs=cast.anyone, fillers=("vs",))
def contest(
    ctx: Ctx,
    rivals: Rivals,
    stats: slots.TwoStats = (),
    skill: slots.PlayableSkill = "",
    says: Says = "",
) -> Question | None:
    hero, rival = cast.challenger(ctx, rivals), rivals[-1]
    if isinstance(hero, Question):
        return hero
    if not stats:
        ways = (ctx.again(label(each), stats=[each]) for each in COMPARABLE)
        choices = cast.for_its_mover(ctx, hero, fights.for_characters([hero.id], ways))
        return Question("status.which_stat", choices)
    cast.meet(ctx, hero, rival)
    stat, rival_stat, used = stats[0], stats[-1], slots.skill_named(hero, skill)
    ours, theirs = activities.contest(ctx.sheets, hero.id, stat, rival.id, rival_stat, used)
    ctx.step.settled = rival.played = True
    ctx.tell("status.contest.header", name=hero, rival=rival)
    ctx.narrate(says)
    wording.tell_skill(ctx, hero.id, used)
    wording.tell_effects(ctx, {hero.id: stat, rival.id: rival_stat})
    against = f"{label(rival_stat)} {theirs}" if rival_stat != stat else theirs
    ctx.tell(
        "status.contest.draw" if ours == theirs else "status.contest.won",
        compared=f"{label(stat)} {ours} {wording.sign(ours, theirs)} {against}",
        name=hero if ours > theirs else rival,
    )
    return None
