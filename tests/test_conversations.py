"""Every file under conversations/ is a test. `--rewrite` updates the bot's lines for review."""

from difflib import unified_diff
from pathlib import Path
from shutil import copy

import pytest

from tests.support.conversations import Conversation

FOLDER = Path(__file__).parent / "conversations"


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.txt")), ids=lambda path: path.relative_to(FOLDER).as_posix()[:-4]
)
def test_conversation(path, table, tmp_path, pytestconfig):
    for attachable in path.parent.glob("*.json"):
        copy(attachable, tmp_path)
    expected = path.read_text("utf-8").removesuffix("\n") + "\n"
    conversation = Conversation(table, tmp_path)

    played = conversation.replay(expected)

    faults = conversation.faults
    if played != expected and pytestconfig.getoption("rewrite"):
        path.write_text(played, "utf-8")
    elif played != expected:
        faults += unified_diff(
            expected.split("\n"), played.split("\n"), str(path), "what the bot said", lineterm=""
        )
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
