"""The loose reader's words, examples and weights agree, and it keeps away from what is not its."""

import copy
import re
from collections import Counter
from random import Random

import pytest

from luktao.play.rulebook import help_id
from luktao.reading import reader
from luktao.reading.loose import model
from luktao.reading.loose.lexicon import lexicon
from luktao.rulebook import RULEBOOK
from luktao.text.catalog import languages
from tests.support.bare import BareTable
from tools import learn

SHEETS = {
    "risus": ("Detective(4), Talker(3), Cook(3)\nTools: Rope", "Bandit(3)"),
    "status": ("HP 3 SP 2 Str 2\nItems: Rope", "Bandit HP 4 Str 1"),
}
AT_THE_TABLE = {"Qpc": "Bo", "Qnpc": "Bandit", "Qability": "Detective", "Qitem": "Rope"}
AT_THE_TABLE |= {"Qcounter": "Gold"}
MADE_BY_THE_CUTTER = {"n", "+n", "-n", "rating", "dice", "comma"}
NAMED_AT_THE_TABLE = {"who", "pc", "npc", "ability", "item", "counter"}


def seated(game, *more):
    table, (sheet, npc) = BareTable(), SHEETS[game]
    table.say("ann", f"/new Ann\n{sheet}")
    table.say("bo", f"/new Bo\n{sheet}")
    table.say("gm", "\n".join([f"/npc {npc}", *more]))
    return table


def typed(example):
    return "/" + re.sub("|".join(AT_THE_TABLE), lambda it: AT_THE_TABLE[it[0]], example)


def outcome(table, who, text):
    """The reply, and whether the game changed or a die fell."""
    played = copy.deepcopy(table)
    said = played.say(who, text)
    before, after = ((bytes(each.stored.game), each.stored.rolls) for each in (table, played))
    return said, before != after


def test_the_weights_were_built_from_todays_examples():
    built_from = model.WEIGHTS_FILE.read_text("utf-8").partition("\n")[0]
    assert built_from == learn.fingerprint(), "Run `make weights`."


def test_every_example_has_a_meaning_and_every_command_has_examples():
    examples = Counter(label for label, _ in learn.examples())
    commands = languages()["en"].words["command"].keys()
    assert examples.keys() - lexicon().meanings.keys() == {model.QUIET}
    assert {each.word for each in lexicon().meanings.values()} == commands
    assert {word for word in commands if examples[word] < 4} == set()


def test_every_part_of_a_way_is_a_sense_that_some_word_has():
    known = frozenset().union(*lexicon().senses.values())
    known |= {f"<{each}>" for each in MADE_BY_THE_CUTTER | NAMED_AT_THE_TABLE}
    assert frozenset().union(*(each.cues for each in lexicon().meanings.values())) - known == set()


@pytest.mark.parametrize("game", SHEETS)
@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_chatter_and_the_commands_in_the_help_never_reach_the_model(game, language, monkeypatch):
    table, reached, tried = seated(game, "/fight"), [], 0
    real = reader.Line
    monkeypatch.setattr(reader, "Line", lambda *line: reached.append(line) or real(*line))
    for word in RULEBOOK.listed(game):
        for example in language(f"{help_id(game, word)}.examples").splitlines():
            reached.clear()
            _, changed = outcome(table, "gm", example)
            assert not (changed and reached), example
            tried += changed
    reached.clear()
    for chatter in ("ทอยเลยๆ", "attack the Bandit!", "//ตี Bandit", "!rank", "/r/rpg"):
        assert outcome(table, "ann", chatter) == (("", [], []), False)
    assert not reached and tried > 10


@pytest.mark.parametrize("game", SHEETS)
def test_a_sheet_may_have_any_of_our_words_for_its_name(game, monkeypatch):
    table, (sheet, npc) = seated(game), SHEETS[game]
    verbs_and_nouns = {"SHOW", "ADD", "MAKE", "FOE", "ITEM", "PLAYER", "REMOVE", "ASKING", "FIGHT"}
    words = [word for word, senses in lexicon().senses.items() if senses & verbs_and_nouns]
    names = [each.title() for each in Random(game).sample(words, 150)]
    typing = [("gm", f"/npc {npc.replace('Bandit', name)}") for name in names]
    typing += [("cy", f"/new {name}\n{sheet}") for name in names]
    loosely = [outcome(table, *each) for each in typing]
    monkeypatch.setattr(reader, "better_than", lambda exact, line: None)
    for each, (said, _) in zip(typing, loosely, strict=True):
        exactly, made = outcome(table, *each)
        assert not made or said.text == exactly.text, each


@pytest.mark.parametrize("opening", ["/เพิ่มมอน ", "/เพิ่มมอน", "/ขอสร้างศัตรูชื่อ", "/spawn "])
def test_a_new_name_keeps_whichever_of_our_words_it_begins_with(opening):
    table = seated("risus")
    names = "ก็อบลิน นางตานี แม่มดดำ ครูพละ ไอ้เข้ พี่วิน เจ้าพ่อ ลุงมี มาเฟีย ที่ปรึกษา ขอทาน"
    for name in names.split():
        said, _ = outcome(table, "gm", f"{opening}{name}(3)")
        assert f"เพิ่ม {name} แล้ว" in said.text


@pytest.mark.parametrize("game", SHEETS)
def test_no_emote_among_the_examples_changes_a_fight_and_few_get_a_reply(game):
    table = seated(game, "/fight")
    emotes = [line for label, line in learn.examples() if label == model.QUIET]
    played = {each: outcome(table, "ann", typed(each)) for each in Random(game).sample(emotes, 500)}
    assert [each for each, (_, changed) in played.items() if changed] == []
    assert sum(bool(said.text) for said, _ in played.values()) < 15


@pytest.mark.parametrize("game", SHEETS)
def test_a_question_or_a_denial_never_acts(game):
    table, random = seated(game, "/fight"), Random(game)
    moves = [line for label, line in learn.examples() if label in ("attack", "flee", "pass")]
    acting = [e for e in random.sample(moves, 150) if outcome(table, "ann", typed(e))[1]]
    loose = [each for each in acting if not RULEBOOK.split(typed(each)).lines[0].candidates]
    assert len(loose) > 5
    for each in loose:
        for hedged in (f"อย่า {each}", f"ถ้า {each}", f"{each} ดีไหม", f"don't {each}"):
            assert not outcome(table, "ann", typed(hedged))[1], hedged


@pytest.mark.parametrize("seed", range(3))
def test_any_jumble_of_known_words_gets_a_reply_or_silence(seed):
    random = Random(seed)
    words = sorted(lexicon().senses) + ["Bandit", "Bo", "Cook", "Rope", "2d6", "3", "(3)", ","] * 99
    tables = [seated(game, "/fight") for game in SHEETS]
    replies = 0
    for _ in range(200):
        text = "/" + random.choice(["", " "]).join(random.choices(words, k=random.randint(1, 7)))
        said, changed = outcome(random.choice(tables), random.choice(["ann", "gm"]), text)
        assert said.text or not changed, text
        replies += bool(said.text)
    assert replies > 20


@pytest.mark.parametrize("game", SHEETS)
@pytest.mark.parametrize("code", languages())
def test_a_buttons_label_typed_after_a_slash_does_what_its_tap_does(game, code):
    table, random, compared = seated(game, f"/lang {code}"), Random(game + code), set()
    commands = ["/fight", "/moves", "/attack", "/help", "/roll", "/heal all", "/exp", "/rules"]
    buttons = []
    for _ in range(250):
        who = random.choice(["ann", "bo", "gm"])
        if not buttons or random.random() < 0.3:
            buttons = [e for e in table.say(who, random.choice(commands)).buttons if e.data]
            continue
        button, typing = random.choice(buttons), copy.deepcopy(table)
        before, tapped = table.state, table.press(who, button)
        is_a_command = any(each.is_a_command for each in RULEBOOK.split(f"/{button.label}").lines)
        is_refused = any(each.whisper for each in tapped.replies) or table.state == before
        is_anothers = any(
            each.label.startswith(("GM: play it", "GM เล่นแทน")) for each in tapped.buttons
        )
        if not (is_a_command or is_refused or (who == "gm" and is_anothers)):
            assert typing.say(who, f"/{button.label}").text == tapped.text, button.label
            compared.add(button.label)
        buttons = [each for each in tapped.buttons if each.data]
    assert len(compared) > 8
