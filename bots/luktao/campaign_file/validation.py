"""Reads a file that anyone may have written. What passes can be played; the rest is refused."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from zoneinfo import available_timezones

from msgspec import DecodeError, Raw, Struct, json, to_builtins

from luktao.campaign_file.format import (
    Campaign,
    Format1Campaign,
    checks_in,
    disown,
    disown_checks,
    disown_notes,
)
from luktao.campaign_file.packing import unzipped
from luktao.campaign_file.rehearsal import require_playable
from luktao.play import fields
from luktao.play.context import AnyContext
from luktao.play.system import AnySystem
from luktao.table import format2, limits
from luktao.table.codec import FORMAT, encode
from luktao.table.facts import Entry
from luktao.table.game import SECRET_IDS, AnyGame
from luktao.table.notes import Note
from luktao.table.undo import DICELESS_NUMBER
from luktao.telling import times
from luktao.text.fold import name_key, one_line
from luktao_rules import counter, effects
from luktao_rules.dice.limits import MOST_SIDES
from luktao_rules.refusal import Refusal

_LAST_SECOND = 2**35
_MOST_FIGHTERS = 3 * limits.CHARACTERS
"""In all fights together, the fallen and the parked included."""
_MOST_TITLES = 10 * limits.SCENES
_LONGEST_LIST = 2 * limits.CHARACTERS
_MOST_SHEET_BYTES = 20 * limits.SHEET
_MOST_FACTS = 50 * limits.CHARACTERS
_MOST_ENTRIES = 1_000_000

_is_diceless = re.compile(DICELESS_NUMBER).fullmatch
_zones = cache(available_timezones)


class _Header(Struct):
    luktao: int


def read(ctx: AnyContext, content: bytes) -> tuple[Campaign, AnyGame]:
    if len(content) > ctx.room.imported:
        raise Refusal("import.too_big", most=limits.in_megabytes(ctx.room.imported))
    campaign = _decode(unzipped(content, ctx.room.unzipped))
    system = ctx.rulebook.systems.get(campaign.system)
    if system is None:
        raise Refusal("import.unknown_system", system=one_line(campaign.system, 40))
    with _damage_in("$.game"):
        game = json.decode(bytes(campaign.game), type=system.game_type)
    game.requests = []
    disown_checks(game)
    game.notes, game.secret_notes = disown_notes(game.notes), disown_notes(game.secret_notes)
    _check_table(campaign, game, system)
    _check_logs(campaign)
    _check_game(game, system)
    require_playable(ctx, campaign, game)
    return campaign, game


def _decode(content: bytes) -> Campaign:
    if b'"luktao"' not in content:
        raise Refusal("import.not_ours")
    with _damage_in("$"):
        text = content.removeprefix(BOM_UTF8)
        version = json.decode(text, type=_Header).luktao
        if version > FORMAT:
            raise Refusal("import.newer", theirs=one_line(str(version), 20), ours=FORMAT)
        _require(version > 0, "$.luktao")
        if version == 1:
            _at_most(len(text), limits.IMPORT_BYTES, "$")
            campaign = json.decode(text, type=Format1Campaign).upgraded()
        else:
            campaign = json.decode(text, type=Campaign)
    _at_most(len(campaign.game), limits.IMPORT_BYTES, "$.game")
    if version <= 2:
        with _damage_in("$.game"):
            campaign.game = format2.upgraded_game(campaign.game)
    return campaign


@contextmanager
def _damage_in(where: str) -> Iterator[None]:
    try:
        yield
    except (DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = str(error).replace("`$.", f"`{where}.")
        raise Refusal("import.damaged", cause=one_line(cause, 160)) from error


def _require(holds: object, where: str, message: str = "import.bad_value") -> None:
    if not holds:
        raise Refusal(message, where=one_line(where, 80))


def _at_most(amount: int, most: int, where: str) -> None:
    if amount > most:
        raise Refusal("import.past_limit", where=one_line(where, 80), most=most)


def _check_table(campaign: Campaign, game: AnyGame, system: AnySystem) -> None:
    settings = campaign.settings
    _require(0 <= campaign.rolls <= counter.LARGEST_NUMBER, "$.rolls")
    _require(
        settings.deadline == 0 or 60 <= settings.deadline <= limits.DEADLINE, "$.settings.deadline"
    )
    for minute in (settings.quiet_from, settings.quiet_until):
        _require(0 <= minute < times.MINUTES_A_DAY, "$.settings.quiet_from/until")
    _require(settings.zone in _zones(), "$.settings.zone")
    known = {each.word: each for each in (*system.options, *system.house.options)}
    for word, amount in game.options.items():
        is_allowed = known[word].allows(amount) if word in known else amount > 0
        _require(is_allowed, f"$.game.options.{word}")
    _at_most(len(campaign.scene_titles), _MOST_TITLES, "$.scene_titles")
    for title in campaign.scene_titles.values():
        _require(title == one_line(title, limits.NAME), "$.scene_titles")


def _check_logs(campaign: Campaign) -> None:
    for log, entries in (("journal", campaign.journal), ("story", campaign.story)):
        _at_most(len(entries), _MOST_ENTRIES, f"$.{log}")
        for position, stored in enumerate(entries):
            where = f"$.{log}[{position}]"
            _at_most(len(stored), limits.IMPORT_BYTES, where)
            with _damage_in(where):
                entry = disown(json.decode(bytes(stored), type=Entry))
            if field := _bad_field(entry, campaign.rolls, may_be_secret=log == "journal"):
                _require(False, f"{where}.{field}")
            entries[position] = Raw(encode(entry))


def _bad_field(entry: Entry, rolls: int, *, may_be_secret: bool) -> str:
    if not 0 <= entry.at < _LAST_SECOND:
        return "at"
    if len(entry.facts) > _MOST_FACTS:
        return "facts"
    if not all(1 <= number <= rolls for number in entry.numbers + entry.undone):
        return "rolls"
    if not all(map(_is_diceless, filter(None, [entry.number, *entry.undone_diceless]))):
        return "number"
    for sides, faces in (each for roll in entry.rolls for each in roll.dice.items()):
        if not (faces and 1 <= min(faces) <= max(faces) <= sides <= MOST_SIDES):
            return "rolls"
    return "audience" if entry.secret and not may_be_secret else ""


def could_be_imported(game: AnyGame, system: AnySystem) -> bool:
    """Whether a game that undo pieced together passes the import's checks. Give it a copy."""
    game.requests = []
    try:
        _check_game(game, system)
    except Refusal:
        return False
    return True


def _check_game(game: AnyGame, system: AnySystem) -> None:
    for alike in Counter(each.npc for each in game.characters.values()).values():
        _at_most(alike, limits.CHARACTERS, "$.game.characters")
    _at_most(len(game.scenes) + len(game.parked), limits.SCENES, "$.game.scenes")
    _require(game.chosen or not game.characters, "$.game.chosen")
    _require(min(game.serial, game.secret_serial) >= 0, "$.game.serial")
    _check_values(to_builtins(game), "$.game", game)
    names: set[tuple[str, bool]] = set()
    for who, character in game.characters.items():
        where = f"$.game.characters.{who}"
        character.owner, character.claimed = "", False
        _require(who == character.id > 0, f"{where}.id")
        _at_most(max(len(character.name), len(character.kind)), limits.NAME, f"{where}.name")
        name = name_key(character.name), character.hidden
        _require(name[0] and name not in names, f"{where}.name")
        names.add(name)
        _require(character.npc or not character.veiled, f"{where}.veiled")
        for field in ("in_wings", "new_on_stage", "ally"):
            _require(character.npc or not getattr(character, field), f"{where}.{field}")
        _require(not (character.npc and character.retired), f"{where}.retired")
        _require(
            character.serves != who and not (character.npc and character.serves), f"{where}.serves"
        )
        _require(character.veiled or not character.hidden, f"{where}.hidden")
        _at_most(len(encode(character.sheet)), _MOST_SHEET_BYTES, f"{where}.sheet")
        _at_most(len(character.attacks.using if character.attacks else ""), limits.NAME, where)
        _check_counters(character.counters, f"{where}.counters")
        try:
            system.check_limits(character.sheet)
            fields.check_limits(character.fields)
            effects.check_limits(system.effects(character.sheet))
        except Refusal as refusal:
            # By its place in the file: the name of a hidden NPC must not reach the group.
            raise Refusal("import.bad_value", where=f"{where}.sheet") from refusal
    _check_counters(game.counters, "$.game.counters")
    _check_notes(game.notes, "$.game.notes")
    _check_notes(game.secret_notes, "$.game.secret_notes")
    _at_most(len(game.asks), limits.ASKS, "$.game.asks")
    for number, ask in game.asks.items():
        asked = game.characters.get(ask.character)
        _require(0 < number <= game.serial and asked and not asked.npc, f"$.game.asks.{number}")
    _check_fights(game)
    _check_checks(game, system)


def _check_checks(game: AnyGame, system: AnySystem) -> None:
    for where, checks in checks_in(game).items():
        _at_most(len(checks), limits.CHECKS, where)
        ids = [each.id for each in checks if each.id]
        are_prepared = where == "$.game.prepared.checks"
        _require(len(set(ids)) == (0 if are_prepared else len(checks)), where)
        for at, check in enumerate(checks):
            _at_most(len(check.label), limits.LABEL, f"{where}.{at}.label")
            _at_most(len(check.ways), limits.WAYS, f"{where}.{at}.ways")
            _require(check.price.keys() <= {*system.checks.price_patterns()}, f"{where}.{at}.price")


def _check_counters(counters: list[counter.Counter], where: str) -> None:
    _at_most(len(counters), limits.COUNTERS, where)
    _require(len({name_key(each.name) for each in counters} - {""}) == len(counters), where)
    for each in counters:
        _at_most(len(each.name), limits.COUNTER_NAME, where)
        _require(min(each.value, each.full, each.room) >= 0, where)


def _check_notes(notes: list[Note], where: str) -> None:
    _at_most(len(notes), limits.NOTES, where)
    _require(
        len({each.id for each in notes}) == len({e.number for e in notes}) == len(notes), where
    )
    for each in notes:
        _at_most(len(each.text), limits.NOTE, where)
        _at_most(len(each.lines), limits.NOTE_LINES, where)
        _require(min(each.id, each.number) > 0, where)


def _check_values(value: object, where: str, game: AnyGame) -> None:
    """What holds for every system's sheets and scenes, whatever their fields."""
    if isinstance(value, str):
        _at_most(len(value), limits.SHEET, where)
        # A name with a line break in it could pass for further lines of a reply.
        _require(value.splitlines() in ([], [value]), where)
    elif isinstance(value, int | float):
        is_an_id = where.endswith((".id", ".revision", ".serves"))
        largest = game.serial if is_an_id else counter.LARGEST_NUMBER
        _require(abs(value) <= largest or 0 < value - SECRET_IDS <= game.secret_serial, where)
    elif isinstance(value, dict | list | tuple):
        _at_most(len(value), _LONGEST_LIST, where)
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_values(key, where + ".", game)
            _check_values(inner, f"{where}.{key}", game)


def _check_fights(game: AnyGame) -> None:
    seen = {who for who, each in game.characters.items() if not each.hidden}
    hidden = game.characters.keys() - seen
    standing: Counter[int] = Counter()
    places = 0
    for group, scenes in (("scenes", game.scenes), ("parked", game.parked)):
        for key, scene in scenes.items():
            if (fight := scene.fight) is None:
                continue
            where, fighters = f"$.game.{group}.{key}.fight", fight.fighters.keys()
            places += len(fighters)
            _at_most(places, _MOST_FIGHTERS, f"{where}.fighters")
            # Characters may be removed while their scene is parked.
            known = fighters <= seen if group == "scenes" else not fighters & hidden
            _require(known, f"{where}.fighters", "import.dangling")
            members = [who for team in fight.teams for who in team.members]
            _require(set(members) <= set(fight.standing()), f"{where}.teams", "import.dangling")
            sides = ({fight.fighters[who].side for who in team.members} for team in fight.teams)
            _require(all(len(each) == 1 for each in sides), f"{where}.teams")
            _require(len(members) == len(set(members)), f"{where}.teams")
            _require(0 <= fight.attended <= fight.round, f"{where}.round")
            standing.update(fight.standing() if group == "scenes" else ())
            _require(max(standing.values(), default=0) < 2, f"{where}.fighters")
