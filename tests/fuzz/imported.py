"""Coverage-guided fuzzing of `/import`. Not part of the suite; needs atheris.

    .venv/bin/python -m tests.fuzz.imported -max_total_time=180 -len_control=0 -max_len=20

Each four bytes damage one value of a real export. What is taken must then be playable.
"""

import copy
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["luktao", "luktao_rules"]):
    from tests.post.campaigns import GAMES, exported, send_file, start_a_fight
    from tests.support.driver import Driver

ODD = [None, True, -1, 0, 1, 2, 5, 101, 10**18, 0.5, "", "{x}", "ก" * 101, [], [1], [9, 9], {}]
PLAY = ["/party", "/turn", "/pass all", "/recap", "/history", "/story", "/undo", "/end", "/export"]


def slots(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from slots(node[key])


def export_of(game):
    with Driver() as table:
        start_a_fight(table.say, game)
        return json.dumps(exported(table))


def main(folder):
    exports = [export_of(game) for game in GAMES]

    def play(data):
        campaign = json.loads(exports[len(data) % len(exports)])
        for high, low, how, which in zip(*[iter(data)] * 4, strict=False):
            places = list(slots(campaign))
            parent, key = places[(high * 256 + low) % len(places)]
            if how % 4 == 0:
                del parent[key]
            else:
                donor, donated = places[(how * 256 + which) % len(places)]
                value = donor[donated] if how % 4 == 1 else ODD[which % len(ODD)]
                parent[key] = copy.deepcopy(value)
        with Driver() as table:
            table.say("gm", "/gm")
            assert send_file(table, folder, campaign).text
            if b"Thief" in table.state:
                for line in PLAY:
                    table.say("gm", line)

    atheris.Setup(sys.argv, play)
    atheris.Fuzz()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
