"""The languages: every `.po` file under `locale/`, compiled in memory at start."""

from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from luktao.text.fold import name_key

DEFAULT_LANGUAGE = "th"

_PACKAGE = Path(__file__).parents[1]
_CHECKOUT = _PACKAGE.parents[1]
LOCALE_DIR = (_CHECKOUT if _PACKAGE.parent.name == "bots" else _PACKAGE) / "locale"


class Language:
    """Call it with a message's id and values. A `count` among them picks the plural form."""

    def __init__(self, code: str, files: Iterable[Path]) -> None:
        self.code = code
        self.words: dict[str, dict[str, list[str]]] = {}
        """What people may type, by context and then by id. The first spelling is the one shown."""
        catalog, *others = (read_po(BytesIO(file.read_bytes())) for file in sorted(files))
        for other in others:
            for message in other:
                if message.id:
                    catalog[message.id] = message
        for message in catalog:
            if message.context:
                spellings = str(message.string).split(", ")
                self.words.setdefault(message.context, {})[str(message.id)] = spellings
        compiled = BytesIO()
        write_mo(compiled, catalog)
        self._translations = GNUTranslations(BytesIO(compiled.getvalue()))

    def __call__(self, message_id: str, /, **values: object) -> str:
        count = values.get("count")
        if isinstance(count, int):
            template = self._translations.ngettext(message_id, message_id, count)
        else:
            template = self._translations.gettext(message_id)
        return template.format_map(values)

    def command(self, command_id: str, *arguments: object) -> str:
        """The line that someone would type."""
        words = (self.words["command"][command_id][0], *map(str, arguments))
        return "/" + " ".join(filter(None, words))

    def option(self, option_id: str) -> str:
        return self.words["option"][option_id][0]


@cache
def languages() -> dict[str, Language]:
    folders = sorted(folder for folder in LOCALE_DIR.iterdir() if folder.is_dir())
    return {folder.name: Language(folder.name, folder.rglob("*.po")) for folder in folders}


def language_or_default(code: str) -> Language:
    """A table may have been stored in a language that this host does not have."""
    return languages().get(code) or languages()[DEFAULT_LANGUAGE]


@cache
def spellings(context: str, word_id: str) -> tuple[str, ...]:
    """A word's folded spellings in every language, longest first."""
    found = {
        name_key(spelling)
        for language in languages().values()
        for spelling in language.words[context].get(word_id, ())
    }
    return tuple(sorted(found, key=lambda spelling: (-len(spelling), spelling)))


@cache
def vocabulary(context: str) -> dict[str, str]:
    """From each folded spelling, in every language, to its word's id."""
    word_ids = languages()[DEFAULT_LANGUAGE].words[context]
    return {spelling: word_id for word_id in word_ids for spelling in spellings(context, word_id)}
