"""The script's lines, and the runner of the conversation files, on the toy game."""

import pytest

from tests.support.conversations import Conversation
from tests.support.driver import Driver
from tests.support.toy import TOY


@pytest.fixture
def conversation(tmp_path):
    with Driver(TOY) as table:
        yield Conversation(table, tmp_path)


PLAYED = {
    "places": """\
ann> /where @bo, not/roll@us
< group/ ['bo']
:topic 7
/where
< group/7 []
:private
bo> /where
< (to bo)
< @bo/ []
:group other
/where
< other/ []
""",
    "timers fire at their own time": """\
/alarm 3600 time
< #1 3600 time
:wait 59m
:wait 1d
< 6 UTC
:wait 1m
/time
< 6 UTC
""",
    "dice are used up as they fall": """\
:dice 1 2
:dice 6
ann> /roll 1
< ann: 1 0
/roll 2
< ann: 8 1
""",
    "taps": """\
ann> /menu x
< #1 x
< Ann
< 2/4
< [x look] [Type it]
# A button that types for its tapper.
:tap bo type
< #2 typed
:tap look
< (to ann)
< psst
""",
    "files": """\
/export
< #1
< 📎 game.json
/export
< #2
< 📎 game-2.json
:file
/import
< b'{}'
""",
}


@pytest.mark.parametrize("text", PLAYED.values(), ids=PLAYED)
def test_lines(conversation, text):
    bare = "".join(line for line in text.splitlines(keepends=True) if not line.startswith("<"))
    assert conversation.replay(bare) == text
    assert conversation.faults == []


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("/roll 1", "1 dice were not chosen"),
        (":dice 1 2\n/roll 1", "left over: [2]"),
        (":dice 7\n/roll 1", "6 sides cannot show 7"),
        (":dice 0", ":dice needs"),
        (":wait 5", ":wait needs"),
        (":wait 999w", "10 years"),
        (":tap", ":tap ann LABEL"),
        (":private\nann> /menu x\n:tap bo look", "no button that bo can see"),
        (":unsend bo", "bo has sent no message"),
        (":file nowhere.json", "no file nowhere.json"),
        (":dance", "no :dance"),
        ("| stray", "must follow a message"),
    ],
)
def test_faults(conversation, text, told):
    conversation.replay(text)
    [fault] = conversation.faults
    assert told in fault


def test_a_crash_in_the_engine_fails_the_test(conversation):
    with pytest.raises(KeyError):
        conversation.replay("/crash")
