"""The architecture page's example command works as the page says."""

import re
from pathlib import Path

from tests.support.checkout import copy_of_checkout, play_in

PAGE = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_example_command(tmp_path):
    copy_of_checkout(tmp_path)
    (tmp_path / "bots/luktao/commands/cheer.py").write_text(block("python"), "utf-8")
    (tmp_path / "locale/en/LC_MESSAGES/cheer.po").write_text(block("po"), "utf-8")
    rulebook = tmp_path / "bots/luktao/rulebook.py"
    named = "from luktao.commands import cheer\n_SHARED = (cheer,"
    rulebook.write_text(rulebook.read_text("utf-8").replace("_SHARED = (", named), "utf-8")

    said = play_in(
        tmp_path, "/new Somchai\n| Cook(4)\n/hooray Somchia bravo\n:tap Somchai\n/help cheer"
    )

    assert "📣 Go, Somchai!\n💬 bravo" in said
    assert "Cheer someone on" in said
