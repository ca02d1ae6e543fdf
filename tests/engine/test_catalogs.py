"""Every language says everything, in the same shape, and the code and the catalogs agree."""

import re
from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from luktao.engine.reading import read_post
from luktao.rulebook import RULEBOOK, menu
from luktao.text.catalog import LOCALE_DIR, languages, spellings

ROOT = Path(__file__).parents[2]
SOURCE = "\n".join(
    path.read_text("utf-8")
    for folder in ("bots", "rules")
    for pattern in ("*.py", "*.html")
    for path in (ROOT / folder).rglob(pattern)
)
COMMANDS = [
    command
    for system in RULEBOOK.systems.values()
    for command in RULEBOOK.commands(system).values()
    if command.section
]


def entries(code):
    found = [
        message
        for path in (LOCALE_DIR / code).rglob("*.po")
        for message in read_po(path.read_bytes().splitlines())
        if message.id
    ]
    by_id = {(m.context, m.id[0] if m.pluralizable else m.id): m for m in found}
    assert len(by_id) == len(found), "an id stands in two files"
    return by_id


def forms(message):
    return message.string if message.pluralizable else (message.string,)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


ENGLISH = entries("en")


@pytest.mark.parametrize("code", languages())
def test_nothing_is_missing_fuzzy_or_differently_filled(code):
    theirs = entries(code)
    assert theirs.keys() == ENGLISH.keys()
    for key, message in theirs.items():
        assert not message.fuzzy and all(forms(message)), key
        wanted = placeholders(forms(ENGLISH[key])[-1])
        assert placeholders(forms(message)[-1]) == wanted, key
        assert message.pluralizable or "count" not in wanted, key


def test_no_word_means_two_commands():
    meanings = defaultdict(set)
    for context, command in ENGLISH:
        if context == "command":
            for spelling in spellings("command", command):
                meanings[spelling].add(command)
    assert {word: ids for word, ids in meanings.items() if len(ids) > 1} == {}


def test_every_command_has_its_words_and_help():
    assert {command.id for command in COMMANDS} == {k for c, k in ENGLISH if c == "command"}
    for command in COMMANDS:
        assert command.id in spellings("command", command.id)
        assert {(None, command.help), (None, f"{command.help}.examples")} <= ENGLISH.keys()
    assert all(len(listed) <= 100 for listed in menu().values())


@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_each_example_in_the_help_is_its_command(language):
    for command in COMMANDS:
        for example in language(f"{command.help}.examples").splitlines():
            assert read_post(RULEBOOK, example).calls[0].readings[0].command == command.id


def test_every_message_that_the_code_names_exists():
    families = {key.split(".")[0] for context, key in ENGLISH if not context and "." in key}
    named = set(re.findall(rf'"((?:{"|".join(families)})(?:\.\w+)+)"', SOURCE))
    stems = {f"help.{name}" for name in RULEBOOK.systems}
    files = {name for name in named if name.endswith((".html", ".json"))}
    assert {name for name in named - stems - files if (None, name) not in ENGLISH} == set()


def test_every_message_is_used():
    literal = set(re.findall(r"[\"']([\w.]+)[\"']", SOURCE))
    built = [
        re.sub(r"\{[^{}]*\}", r"[\\w.]+", template.replace(".", r"\."))
        for template in re.findall(r"""f["']((?:[\w.]|\{[^{}]*\})+)["']""", SOURCE)
        if re.search(r"[a-z]", re.sub(r"\{[^{}]*\}", "", template)) and "." in template
    ]
    used = literal | {command.help for command in COMMANDS}
    unused = {key for context, key in ENGLISH if not context and key not in used}
    assert {key for key in unused if not re.fullmatch("|".join(built), key)} == set()
