import re


def test_every_roll_can_be_read_back_whoever_has_acted_since(table):
    table.say("ann", "/lang en")
    for _ in range(13):
        table.say("ann", "\n".join(["/roll 1d6"] * 10))
    answer, numbers = table.say("ann", "/recap all"), []
    while True:
        numbers[:0] = map(int, re.findall(r"#(\d+)", answer.text))
        if not answer.buttons:
            break
        answer = table.tap("bo", "Earlier")
    assert numbers == list(range(1, 131))
    assert "no further back" in table.say("ann", "/recap all 23").text
