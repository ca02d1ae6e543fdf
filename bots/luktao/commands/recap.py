"""`/recap`: what is wanted of the reader, what has happened, and how their sheets stand."""

from msgspec.structs import replace

from luktao.chat.layout import phone_lines
from luktao.chat.lengths import clip_graphemes, clip_middle
from luktao.chat.replies import Card, Row
from luktao.commands.secrets import peek_button
from luktao.play import cards, catching_up, changes, entries, table_talk, wanted
from luktao.play.catching_up import Missed
from luktao.play.context import AnyContext
from luktao.reading.commands import Commands
from luktao.reading.slots import PageNumber
from luktao.table.facts import About, Entry, Told
from luktao.telling import times
from luktao.telling.phrases import listed, shown
from luktao.telling.wording import gist, outcomes, worded
from luktao_rules.refusal import Refusal

commands = Commands()

_PHONE_LINES, _PHONE_LINES_A_PAGE = 12, 16
_ENTRIES_A_PAGE = 6
_SHEETS_SHOWN = _POSTS_SHOWN = 2
_WHISPERS_OFFERED = 4
_IN_SHORT, _AT_LENGTH, _LONGEST_ROW, _LONGEST_SHEET, _LONGEST_POST = 65, 110, 160, 240, 1500
"""In characters."""
_BOOKKEEPING = "fight.round", "fight.passed"
"""Messages that only the full recap shows."""
_SETTING_UP = "npc", "gm", "deadline", "settings", "story", "team"
"""Commands that only the full recap shows."""


@commands.add("recap", "post", only_shows=True, private=True)
def recap(ctx: AnyContext, page: PageNumber = 0) -> None:
    member = ctx.table.members.get(ctx.user)
    if member and not page:
        member.recapped_at = member.recapped_at[1], int(ctx.world.now)
    missed = catching_up.missed(ctx.view, member.recapped_at[0] if member else 0)
    title = ctx.t("recap.title", name=shown(ctx.view.own or ctx.person(ctx.user)))
    if page:
        pages = _paged(_in_full(ctx, missed))
        cards.show_one_of(ctx, "recap", title, pages, page)
        return
    ctx.show(Card(title, tuple(_in_short(ctx, missed))))
    if not ctx.place.private and ctx.table.players_besides(ctx.user, *ctx.table.gms):
        ctx.offer(ctx.button("button.recap_mine", "recap"))


@commands.form("recap/all", keywords=("all",))
def recap_all(ctx: AnyContext, page: PageNumber = 1) -> None:
    """Back through the whole journal, whoever has acted since."""
    page = page or 1
    found = ctx.view.open_entries(_ENTRIES_A_PAGE + 1, skip=(page - 1) * _ENTRIES_A_PAGE)
    if not found:
        raise Refusal("recap.nothing_yet" if page == 1 else "recap.no_earlier")
    latest = found[-_ENTRIES_A_PAGE:]
    for each in latest:
        each.scene = cards.scene_title(ctx.view, each.scene)
    here = {cards.scene_title(ctx.view, ctx.scene_id)}
    rows = [Row(text) for each in latest if (text := _line(ctx, each, here, _LONGEST_ROW))]
    ctx.show(Card(ctx.t("recap.from", when=_when(ctx, latest[0].at)), tuple(rows)))
    if len(found) > _ENTRIES_A_PAGE:
        ctx.offer(ctx.button("button.earlier", "recap/all", page=page + 1))


def _in_short(ctx: AnyContext, missed: Missed) -> list[Row]:
    """What is wanted of them and how their sheets stand, with as much of the story as fits."""
    asked, sheets = wanted.of_speaker(ctx), _sheets(ctx, missed)[:_SHEETS_SHOWN]
    fight = _fight(ctx)
    room = _PHONE_LINES - 1 - _height(asked + fight + sheets)
    foremost, others = _by_weight(ctx, missed)
    # Who still stands says more than who began it.
    foremost = [each for each in foremost if not (fight and each.command == "fight")]
    told = _fitting(ctx, missed, foremost, room, at_least=1)
    room -= _height([row for _, row in told])
    were_late = any(each.characters & missed.characters for each in missed.deadlines)
    late = [e for e in _deadlines(ctx, missed) if were_late and _height([e]) <= room]
    told += _fitting(ctx, missed, others, room - _height(late), at_least=0 if told else 1)
    rows = [row for _, row in sorted(told, key=lambda each: missed.when(each[0]))]
    _offer_whispers(ctx, missed)
    if len(rows) < len(missed.everything) or any("…" in row.text for row in rows):
        ctx.offer(ctx.again(ctx.t("button.recap_all"), page=1))
    if not (missed.everything or missed.deadlines):
        rows = [Row(ctx.t("recap.nothing_new" if missed.acted_at else "recap.nothing_yet"))]
    return asked + rows + late + fight + sheets


def _height(rows: list[Row]) -> int:
    return sum(phone_lines(row.text) for row in rows)


def _by_weight(ctx: AnyContext, missed: Missed) -> tuple[list[Entry], list[Entry]]:
    """What concerns the reader, and the rest. In each, the weightiest and then the latest lead."""

    def is_a_story(entry: Entry) -> bool:
        return bool(entry.post and table_talk.tells_a_story(ctx.view, entry.post.words))

    def is_nearby(entry: Entry) -> bool:
        return entry.scene in missed.scenes

    said = [e for e in missed.gms_words[::-1] if e.post and not table_talk.is_banter(e.post.words)]
    # The GM's last words may ask them something, even if they are only a remark.
    said = sorted(said, key=lambda e: (not is_nearby(e), not (is_a_story(e) or e is said[0])))
    news = missed.theirs[missed.witnessed :][::-1]
    changed = [each for each in news if missed.changes_them(each)]
    named = [each for each in news if not missed.changes_them(each)]
    rest = [each for each in missed.rest if each.command not in _SETTING_UP]
    rest = sorted(rest, key=lambda e: (is_nearby(e), bool(e.changes or e.rolls or e.post)))[::-1]
    witnessed = missed.theirs[: missed.witnessed][::-1]
    return said[:1] + changed + said[1:_POSTS_SHOWN] + named, rest + witnessed


def _fitting(
    ctx: AnyContext, missed: Missed, among: list[Entry], room: int, *, at_least: int
) -> list[tuple[Entry, Row]]:
    """The first entries, each with its row, up to `room` lines of a phone."""
    told: list[tuple[Entry, Row]] = []
    for entry in among:
        if text := _short_line(ctx, missed, entry):
            room -= phone_lines(text)
            if room < 0 and len(told) >= at_least:
                break
            told.append((entry, Row(text)))
    return told


def _short_line(ctx: AnyContext, missed: Missed, entry: Entry) -> str:
    if entry.post:
        return _line(ctx, entry, missed.scenes, _AT_LENGTH if entry.post.by_gm else _IN_SHORT)
    facts = [e for e in entry.facts if not (isinstance(e, Told) and e.message in _BOOKKEEPING)]
    if missed.changes_them(entry):
        return _befell(ctx, missed, replace(entry, facts=facts or entry.facts), _AT_LENGTH)
    is_theirs = any(entry is each for each in missed.theirs)
    nearby = {entry.scene} if is_theirs else missed.scenes
    return _line(ctx, replace(entry, facts=facts), nearby, _IN_SHORT)


def _offer_whispers(ctx: AnyContext, missed: Missed) -> None:
    notices = [e.facts[0] for e in missed.theirs if e.command == "whisper" and e.facts]
    for notice in notices[-_WHISPERS_OFFERED:]:
        if isinstance(notice, Told) and isinstance(number := notice.values.get("number"), int):
            button = peek_button(ctx, number)
            ctx.offer(replace(button, label=f"{button.label} #{number}"))


def _in_full(ctx: AnyContext, missed: Missed) -> list[list[Row]]:
    """What befell the reader comes before the rest, so that it is not left for a late page."""
    blocks = []
    for entry in missed.theirs:
        blocks.append([Row(_befell(ctx, missed, entry, _LONGEST_POST))])
        if entries.names_any(entry, missed.characters):
            blocks[-1] += entries.change_rows(entry, missed.characters)
    blocks += [[row] for row in _sheets(ctx, missed) + _deadlines(ctx, missed) + _fight(ctx)]
    others = sorted(missed.gms_words + missed.rest, key=missed.when)
    lines = [
        _line(ctx, e, missed.scenes, _LONGEST_POST if e.post else _LONGEST_ROW) for e in others
    ]
    rest = [[Row(text)] for text in lines if text]
    if missed.rest and rest:
        rest[0].insert(0, _meanwhile(ctx, missed))
    return blocks + rest or [[Row(ctx.t("recap.nothing_new"))]]


def _paged(blocks: list[list[Row]]) -> list[list[Row]]:
    pages: list[list[Row]] = []
    room = 0
    for block in blocks:
        if (lines := _height(block)) > room:
            pages.append([])
            room = _PHONE_LINES_A_PAGE - 1
        pages[-1] += block
        room -= lines
    return pages


def _fight(ctx: AnyContext) -> list[Row]:
    """Who still stands, in the fight of the reader's scene."""
    own = ctx.view.own
    scene = ctx.game.scenes.get(own.scene if own else ctx.scene_id)
    if not (scene and (fight := scene.fight)):
        return []
    sides = ([ctx[who] for who in side if fight.stands(who)] for side in fight.lineup())
    names = f" {ctx.t.option('vs')} ".join(shown(listed(side)) for side in sides if side)
    return [Row(ctx.t("recap.fight", round=fight.round, sides=names))]


def _sheets(ctx: AnyContext, missed: Missed) -> list[Row]:
    """The net change to each of the reader's characters, so no loss is left for a later page."""
    net = changes.in_all(change for each in missed.theirs for change in each.changes)
    # A wound that the last recap told of, and that has healed since, comes to nothing in all.
    fresh = (each for each in missed.theirs if each.at > missed.recapped_at)
    lately = changes.in_all(change for each in fresh for change in each.changes)
    told = {(each.character, each.value) for each in net}
    net += [each for each in lately if (each.character, each.value) not in told]
    texts = {
        hero.name: changes.text(each for each in net if each.character == hero.id)
        for hero in ctx.view.owned_by(ctx.user)
    }
    lines = (ctx.t("undo.restored", name=name, values=text) for name, text in texts.items() if text)
    return [Row(clip_graphemes(each, _LONGEST_SHEET), style="heading") for each in lines]


def _befell(ctx: AnyContext, missed: Missed, entry: Entry, most: int) -> str:
    text = entries.as_it_befell(ctx, entry, missed.characters, most)
    return ctx.t("history.undone", roll=text) if entry.label in missed.undone else text


def _deadlines(ctx: AnyContext, missed: Missed) -> list[Row]:
    pieces = (piece for each in missed.deadlines for piece in each.pieces())
    late = [each for each in pieces if isinstance(each, About) and each.character]
    late.sort(key=lambda each: each.character not in missed.characters)
    names = shown(listed(each.text for each in late))
    return [Row(ctx.t("recap.deadlines", count=len(missed.deadlines), names=names))] if late else []


def _meanwhile(ctx: AnyContext, missed: Missed) -> Row:
    if not missed.acted_at:
        return Row(ctx.t("recap.lately"), style="muted")
    return Row(ctx.t("recap.since", when=_when(ctx, missed.acted_at)), style="muted")


def _when(ctx: AnyContext, at: int) -> str:
    return times.moment(at, ctx.table.settings.zone, ctx.t)


def _line(ctx: AnyContext, entry: Entry, nearby: set[str], most: int) -> str:
    """An entry on one line. A long post loses its middle, since its question is at the end."""
    if post := entry.post:
        words = post.words if most == _LONGEST_POST else " ".join(post.words.split())
        name = post.character or (ctx.t("story.gm") if post.by_gm else post.player)
        text = ctx.t("recap.post", name=name, words=clip_middle(words, most))
    else:
        facts = outcomes(entry.facts)
        ends = " · … · ".join(worded(ctx.t, facts[:1] + facts[1:][-1:]))
        text = gist(ctx.t, facts, max(most, min(len(ends), _LONGEST_ROW)))
    if entry.scene in nearby or not text:
        return text
    return ctx.t("recap.elsewhere", scene=entry.scene or ctx.t("scene.main"), what=text)
