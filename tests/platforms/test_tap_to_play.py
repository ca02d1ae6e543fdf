"""Players make characters and finish a fight without typing, through the real adapters."""

import pytest

ENEMIES = {"risus": "โจร(3) x2", "status": "Drone HP 4 Str 2 Acc 1 Agi 1 Vit 1"}
VICTORY = "🏁"


@pytest.mark.parametrize("game", ENEMIES)
async def test_a_fight_by_taps_alone(group, game):
    *players, gm = group.people
    await group.say(gm, f"/gm\n/game {game}")
    greeting = await group.say(gm, "/start")
    for number, player in enumerate(players):
        ready_made = await group.tap(greeting, player, "สร้างตัวละคร")
        await group.tap(ready_made, player, ready_made.labels[number])
    prompt = await group.say(gm, f"/npc {ENEMIES[game]}\n/fight")
    assert set(prompt.mentions) & set(map(str, players))

    for _ in range(100):
        # Everyone goes for the first button, and it works only for the one it is meant for.
        for person in group.people:
            answer = await group.tap(prompt, person, prompt.labels[0])
            if answer and (answer.buttons or VICTORY in answer.text):
                prompt = answer
                break
        if VICTORY in prompt.text:
            break
    assert VICTORY in prompt.text
