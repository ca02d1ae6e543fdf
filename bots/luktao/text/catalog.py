"""The languages: every `.po` file under `locale/`, compiled in memory at start.

An entry's `msgctxt` is its id and its `msgid` is its English, which stands in for whatever a
language lacks. An id such as `command:roll` lists what people may type.
"""

from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel import Locale, localedata
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from luktao.text.fold import name_key

DEFAULT_LANGUAGE = "th"
SOURCE_LANGUAGE = "en"

_PACKAGE = Path(__file__).parents[1]
_CHECKOUT = _PACKAGE.parents[1]
LOCALE_DIR = (_CHECKOUT if _PACKAGE.parent.name == "bots" else _PACKAGE) / "locale"


def read_catalog(folder: Path) -> Catalog:
    """All of a language's files as one."""
    parts = [read_po(BytesIO(file.read_bytes())) for file in sorted(folder.rglob("*.po"))]
    catalog, *others = parts or [Catalog()]
    for message in (each for other in others for each in other if each.id):
        catalog[message.id] = message
    return catalog


@cache
def _source() -> dict[str, tuple[str, ...]]:
    """By id, the English: one form, or a singular and a plural."""
    catalog = read_catalog(LOCALE_DIR / SOURCE_LANGUAGE)
    return {each.context: _forms(each.id) for each in catalog if each.context}


def _forms(text: object) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (str(text),)


def placeholders(*templates: str) -> set[tuple[str, str | None]]:
    """Each one's name and format. Raises `ValueError` for a stray brace."""
    parsed = (part for each in templates for part in Formatter().parse(each))
    return {(name, spec) for _, name, spec, _ in parsed if name is not None}


def _can_be_filled(message: Message) -> bool:
    try:
        used = placeholders(*_forms(message.string))
    except ValueError:
        return False
    given = placeholders(*_forms(message.id))
    return used <= given | {(name, "") for name, _ in given}


class Language:
    """Call it with a message's id and values. A `count` among them picks the plural form."""

    def __init__(self, code: str, catalog: Catalog) -> None:
        self.code = code
        self.locale = Locale.parse(code if localedata.exists(code) else SOURCE_LANGUAGE)
        for message in catalog:
            if message.id and not _can_be_filled(message):
                message.flags.add("fuzzy")
        compiled = BytesIO()
        write_mo(compiled, catalog)
        self._translations = GNUTranslations(BytesIO(compiled.getvalue()))
        self.words: dict[str, dict[str, list[str]]] = {}
        """What people may type, by kind and then by id. The first spelling is the one shown."""
        for message_id in _source():
            kind, colon, word = message_id.partition(":")
            if colon:
                self.words.setdefault(kind, {})[word] = self(message_id).split(", ")
        self.names = self.words["language"]["name"]
        if code != SOURCE_LANGUAGE and self("language:name") == _source()["language:name"][0]:
            self.names = [code]

    def __call__(self, message_id: str, /, **values: object) -> str:
        english, *plural = _source()[message_id]
        count = values.get("count")
        if plural and isinstance(count, int):
            template = self._translations.npgettext(message_id, english, plural[0], count)
        else:
            template = self._translations.pgettext(message_id, english)
        return template.format_map(values)

    def word(self, kind: str, word_id: str) -> str:
        return self.words[kind][word_id][0]

    def option(self, option_id: str) -> str:
        return self.word("option", option_id)

    def command(self, command_id: str, *arguments: object) -> str:
        """The line that someone would type."""
        words = (self.word("command", command_id), *map(str, arguments))
        return "/" + " ".join(filter(None, words))


def has_message(message_id: str) -> bool:
    return message_id in _source()


@cache
def languages() -> dict[str, Language]:
    codes = sorted(folder.name for folder in LOCALE_DIR.iterdir() if folder.is_dir())
    return {
        code: Language(
            code, Catalog() if code == SOURCE_LANGUAGE else read_catalog(LOCALE_DIR / code)
        )
        for code in codes
    }


def language_or_default(code: str) -> Language:
    """A table may have been stored in a language that this host does not have."""
    return languages().get(code) or languages()[DEFAULT_LANGUAGE]


@cache
def spellings(kind: str, word_id: str) -> tuple[str, ...]:
    """A word's folded spellings in every language, longest first."""
    found = {
        name_key(spelling)
        for language in languages().values()
        for spelling in language.words[kind][word_id]
    }
    return tuple(sorted(found, key=lambda spelling: (-len(spelling), spelling)))


@cache
def vocabulary(kind: str) -> dict[str, str]:
    """From each folded spelling, in every language, to its word's id."""
    word_ids = languages()[SOURCE_LANGUAGE].words[kind]
    return {spelling: word_id for word_id in word_ids for spelling in spellings(kind, word_id)}
