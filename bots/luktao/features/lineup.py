"""`/fight`: who is in it, and on which side."""

from luktao.engine import cast, fights
from luktao.engine.command import Feature
from luktao.engine.context import AnyContext
from luktao.engine.signals import Ask
from luktao.table import limits
from luktao.table.game import AnyCharacter
from luktao.text.args import split_at
from luktao.text.fold import listed, one_line
from luktao.text.terms import Flag, Names
from luktao_rules.refusal import Refusal
from luktao_rules.turns import AnyFight

feature = Feature()

Side = list[AnyCharacter]

_LONGEST_TITLE_IN_WORDS = 12


@feature.command("fight", "gm", gm=True, seats_gm=True, applies=cast.anyone)
def fight(ctx: AnyContext) -> None:
    running: AnyFight | None = ctx.scene.fight
    if running:
        rest = ctx.args.read(add := Flag("add"))
        if not add:
            raise Ask("fight.already", [ctx.button("button.end", "end")])
        _reinforce(ctx, running, rest)
        return
    new, text = ctx.system.new_fight(ctx, ctx.args.text)
    title, sides = _read_sides(ctx, text)
    if len(sides) < 2 or not all(sides):
        raise Refusal("fight.needs_two_sides")
    new.name = one_line(title, limits.NAME)
    for number, side in enumerate(sides):
        for character in side:
            _enter(ctx, new, character, number)
    ctx.tell("fight.began_named" if new.name else "fight.began", title=new.name)
    versus = f" {ctx.t.option('vs')} "
    ctx.tell("fight.sides", sides=versus.join(map(_listed, sides)))
    ctx.page.lines += [row.text for row in ctx.system.fight_rows(ctx)]


def _listed(side: Side) -> str:
    return listed(each.name for each in side)


def _enter(ctx: AnyContext, fight: AnyFight, character: AnyCharacter, side: int) -> None:
    if fight.stands(character.id):
        raise Refusal("fight.already_in", name=character.name)
    if cast.fight_of(ctx, character.id) is not None:
        raise Refusal("fight.elsewhere", name=character.name)
    cast.summon(ctx, character)
    fight.join(character.id, side)


class _Roster:
    """Names as a line-up means them: โจร is every โจร left, and `all` is every player."""

    def __init__(self, ctx: AnyContext) -> None:
        self.ctx = ctx
        self.ready = [each for each in cast.in_scene(ctx) if self._is_ready(each)]
        self.players = [each for each in self.ready if not each.npc]
        self.npcs = [each for each in self.ready if each.npc]
        self.named = self._with_kin(cast.by_name(ctx))
        self.hidden = self._with_kin(cast.hidden_by_name(ctx))

    def _is_ready(self, character: AnyCharacter) -> bool:
        ctx = self.ctx
        busy = cast.fight_of(ctx, character.id) is not None
        return not (busy or ctx.system.fallen(character) or cast.is_away(ctx, character.owner))

    def _with_kin(self, named: dict[str, AnyCharacter]) -> dict[str, Side]:
        def kin(first: AnyCharacter) -> Side:
            return [
                each
                for each in self.ctx.game.characters.values()
                if (each.kind, each.hidden, each.scene) == (first.kind, first.hidden, first.scene)
                and self._is_ready(each)
            ]

        return {
            name: (kin(each) or [each]) if name == each.kind != each.name else [each]
            for name, each in named.items()
        }

    def read(self, text: str, *, exact: bool) -> tuple[Side, str]:
        """Those named at the start of a text, and the rest of it."""
        named, everyone = (
            Names(self.named, limits.CHARACTERS, exact=exact, unlisted=self.hidden),
            Flag("all"),
        )
        rest = self.ctx.args.read_part(text, named, everyone)
        groups = [*named.values, self.players if everyone else []]
        return list({each.id: each for group in groups for each in group}.values()), rest

    def read_all(self, text: str) -> Side:
        side, rest = self.read(text, exact=False)
        if rest:
            raise Refusal("character.unknown", typed=one_line(rest.split()[0], 40))
        return side


def _read_sides(ctx: AnyContext, text: str) -> tuple[str, list[Side]]:
    roster = _Roster(ctx)
    title, colon, lineup = text.replace("：", ":").rpartition(":")
    first, *others = split_at(lineup, "vs")
    if not others and _is_a_duel(roster, pair := split_at(lineup, "and")):
        first, *others = pair
    if others:
        if not colon:
            title, names = _title_and_names(roster, first)
            by_part_of_a_name = not names and not roster.read(first, exact=False)[1]
            title, first = ("", first) if by_part_of_a_name else (title, names)
        sides = [roster.read_all(part) for part in (first, *others)]
        if not first:
            sides[0] = [each for each in roster.players if not any(each in s for s in sides)]
        return title, sides
    named, rest = roster.read(first, exact=True)
    only_names = not rest
    if rest:
        title = text
        named += roster.read_all(_title_and_names(roster, rest)[1])
    elif not colon:
        ctx.args.accept()
    named_npcs = [each for each in named if each.npc]
    npcs = named_npcs if only_names and named_npcs else [*roster.npcs, *named_npcs]
    players = [*roster.players, *(each for each in named if not each.npc)]
    return title, [list({each.id: each for each in side}.values()) for side in (players, npcs)]


def _is_a_duel(roster: _Roster, parts: list[str]) -> bool:
    """`สมชาย กับ มะลิ` names two sides when there is nobody else for them to fight."""
    read = (roster.read(part, exact=True) for part in parts)
    return len(parts) == 2 and not roster.npcs and all(side and not rest for side, rest in read)


def _title_and_names(roster: _Roster, text: str) -> tuple[str, str]:
    """Thai keyboards have no colon, so the names may simply follow the title."""
    chunks = text.split()
    for cut in range(min(len(chunks), _LONGEST_TITLE_IN_WORDS)):
        names = " ".join(chunks[cut:])
        if not roster.read(names, exact=True)[1]:
            return " ".join(chunks[:cut]), names
    return text, ""


def _reinforce(ctx: AnyContext, fight: AnyFight, text: str) -> None:
    roster = _Roster(ctx)
    names, *against = split_at(text, "vs")
    names, *beside = split_at(names, "for")
    newcomers = roster.read_all(names)
    if not newcomers:
        raise cast.ask_whom(ctx, "fight", roster.ready)
    anchors = roster.read_all(" ".join(against + beside))
    for anchor in anchors:
        fight.require_standing(anchor.id)
    for character in newcomers:
        if anchors:
            peers = fight.enemies(anchors[0].id) if against else [anchors[0].id]
        else:
            peers = [who for who in fight.fighters if ctx[who].npc == character.npc]
        sides = [fight.fighters[who].side for who in peers]
        new_side = max(each.side for each in fight.fighters.values()) + 1
        _enter(ctx, fight, character, sides[0] if sides else new_side)
    ctx.tell("fight.joined", names=_listed(newcomers))


@feature.command("end", "gm", gm=True, wary=True, applies=fights.running)
def end(ctx: AnyContext) -> None:
    ctx.args.read(Flag("fight"))
    fights.end(ctx, [])
