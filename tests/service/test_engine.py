import pytest

from luktao.table.lifetime import stored_holds_game


@pytest.mark.parametrize(
    ("command", "is_game"),
    [("/roll 2d6", False), ("/save sword 1d8", True), ("/new Somchai\nSleuth(4)", True)],
)
def test_what_counts_as_a_game_worth_keeping(table, command, is_game):
    table.say("ann", command)
    assert stored_holds_game(table.state) == is_game


def test_a_table_that_cannot_be_read_is_kept():
    assert stored_holds_game(b'{"format": 99}')
