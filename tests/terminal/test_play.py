"""`play` as a process, on the toy game."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SOURCES = [Path(__file__).parents[2] / each for each in ("", "bots", "rules")]
PROGRAM = """
import pathlib, sys
from luktao.host.terminal_board import TerminalBoard
from luktao.platforms.terminal.play import run
from tests.support.toy import TOY
status = run(pathlib.Path("data"), "--fresh" in sys.argv, "--json" in sys.argv, TOY, TerminalBoard)
assert not {"redis", "prometheus_client", "aiohttp"} & set(sys.modules)
sys.exit(status)
"""


@pytest.fixture
def start(tmp_path):
    def start(*options, stdin=subprocess.PIPE):
        return subprocess.Popen(
            [sys.executable, "-c", PROGRAM, *options],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, SOURCES))},
            encoding="utf-8",
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    return start


def texts(output):
    return [
        [reply["text"] for reply in json.loads(line)["replies"]] for line in output.splitlines()
    ]


def test_json_has_a_line_for_each_message_tap_and_wait(start):
    script = "\ufeff# a comment\r\n:dice 3 4\nann> /roll 2\nhello\n\n/menu ดู\n:tap bo ดู\n:wait 1h\n"
    output, errors = start("--fresh", "--json").communicate(script)

    assert errors == ""
    assert output.splitlines() == [
        '{"replies": [{"to": "group", "text": "ann: 7 0", "buttons": []}], "dice": [3, 4]}',
        '{"replies": [], "dice": []}',
        '{"replies": [{"to": "group", "text": "#2 ดู\\nAnn\\n2/4", '
        '"buttons": ["ดู look", "Type it"]}], "dice": []}',
        '{"replies": [{"to": "bo", "text": "psst", "buttons": []}], "dice": []}',
        '{"replies": [], "dice": []}',
    ]


def test_a_program_can_wait_for_each_answer(start):
    with start("--fresh", "--json") as play:
        print("/say one\n| two\n|\n| three", file=play.stdin, flush=True)
        assert texts(play.stdout.readline()) == [["#1 one\ntwo\n\nthree"]]
        print(":quit", file=play.stdin, flush=True)
        assert play.wait() == 0


def test_a_bad_line_is_told_and_the_rest_is_played(start):
    play = start("--fresh", "--json")
    output, errors = play.communicate("/say\n:wait soon\n:dice six\n/say\n")
    assert texts(output) == [["#1"], [], ["#2"]]
    assert [line.split(":")[0] for line in errors.splitlines()] == ["บรรทัด 2", "บรรทัด 3"]
    assert play.returncode == 1


def test_a_line_that_the_bot_would_hear_gets_its_json_even_if_it_is_bad(start):
    output, errors = start("--fresh", "--json").communicate(":edit bo x\n:unsend bo\n:leave\n")
    assert texts(output) == [[], [], []]
    assert len(errors.splitlines()) == 3


def test_an_indented_script_plays_as_one_that_is_not(start):
    script = "  :dice 3 4\n  ann> /roll 2\n  < ann: 7 0\n\t/say one\n\t|  two\n"
    output, _ = start("--fresh", "--json").communicate(script)
    assert texts(output) == [["ann: 7 0"], ["#2 one\n two"]]


def test_help_and_quit_pass_over_what_follows_them(start):
    play = start("--fresh", "--json")
    output, errors = play.communicate(":help tap\n:quit now\n/say\n")
    assert (output, play.returncode) == ("", 0)
    assert ":tap ann LABEL" in errors


def test_a_game_and_its_clock_are_kept_apart_from_live_chats(start, tmp_path):
    start().communicate(":wait 30d\n/alarm 3600 say ring\n")
    output, _ = start("--json").communicate(":wait 1h\n")
    assert texts(output) == [["#2 ring"]]
    assert not (tmp_path / "data" / "luktao.sqlite3").exists()


def test_a_fresh_table_starts_at_noon_in_bangkok_and_keeps_nothing(start, tmp_path):
    output, _ = start("--fresh").communicate("/time\n/menu \x1b[2Jx\n")
    assert output == "5 UTC\n\n#2 [2Jx\nAnn\n2/4  ●●○○\n[[2Jx look] [Type it]\n\n"
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def type_in(start):
    if sys.platform == "win32":
        pytest.skip("needs a pseudo-terminal")
    keyboard, terminal = os.openpty()

    def type_in(keys, *options):
        play = start("--fresh", *options, stdin=terminal)
        os.write(keyboard, keys.encode())
        return play.communicate()[0]

    yield type_in
    os.close(keyboard)
    os.close(terminal)


def test_at_a_keyboard_json_comes_with_no_greeting_or_prompt(type_in):
    assert texts(type_in("/say one\\\ntwo\n\x04", "--json")) == [["#1 one\ntwo"]]


def test_at_a_keyboard_it_greets_in_thai_and_a_backslash_continues_the_line(type_in):
    output = type_in("ann> /say one\\\ntwo\n:private\n:quit\n")
    assert "/ทอย 2d6" in output.splitlines()[0]
    assert "#1 one\ntwo\n" in output
    assert output.endswith("(private) ann> ")
