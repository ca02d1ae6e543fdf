"""Ordinary bots with no game: webhook, read state, roll 4d6, write state, reply."""

import json
import random


def roll(stored):
    """The state to write back, and the reply."""
    state = json.loads(stored) if stored else {"rolls": 0, "dice": 4}
    state["rolls"] += 1
    faces = [random.randint(1, 6) for _ in range(state["dice"])]
    shown = " ".join(map(str, faces))
    return json.dumps(state), f"นักสืบ(4) → {shown} = {sum(faces)}  #{state['rolls']}"
