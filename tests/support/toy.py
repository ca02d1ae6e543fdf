"""A game small enough to test the service and the terminal by: it numbers each command."""

import json

from luktao.chat.events import Message, Place, Tap, Tick
from luktao.chat.replies import Attachment, Button, Card, Meter, Reply, Row
from luktao.engine.interface import Engine, Outcome
from luktao.table.logs import LogEdit
from luktao.table.world import AttachedFile, LogTail, Missing, SenderName


def decide(state, event, world):
    def fetch(need):
        if need not in world.fetched:
            raise Missing(need)
        return world.fetched[need]

    place = event.place
    table = json.loads(state) if state else {"n": 0, "chat": [place.platform, place.chat]}
    if isinstance(event, Tick):
        word, _, rest = table.pop("alarm").partition(" ")
        place = Place(*table["chat"])
        table["wake_at"] = None
    elif isinstance(event, Tap):
        word, _, rest = event.data.partition(" ")
    elif isinstance(event, Message) and event.text.startswith("/"):
        word, _, rest = event.text[1:].partition(" ")
    else:
        return None

    table["n"] += 1
    text, extras, faces = f"#{table['n']} {rest}".strip(), {}, []
    match word:
        case "ignore":
            return None
        case "crash":
            raise KeyError(rest)
        case "roll":
            text = f"{fetch(SenderName())}:"
            for _ in range(int(rest)):
                faces.append(world.dice(6, len(faces)))
            text += f" {sum(faces)} {len(fetch(LogTail('journal')))}"
        case "alarm":
            seconds, _, table["alarm"] = rest.partition(" ")
            table["wake_at"] = world.now + float(seconds)
        case "time":
            text = f"{world.now % 86400 / 3600:g} UTC"
        case "keep":
            table["game"] = True
        case "where":
            text = f"{place.chat}/{place.topic} {[mention.user for mention in event.mentions]}"
        case "tell":
            place = Place(place.platform, rest, private=True)
        case "peek":
            extras["whisper"] = "psst"
        case "menu":
            buttons = (Button(f"{rest} look", "peek"), Button("Type it", says="/say typed"))
            extras |= {
                "buttons": buttons,
                "cards": (Card("Ann", (Row("2/4", Meter("pips", 2, 4)),)),),
            }
        case "export":
            content = b"{}".ljust(int(rest or 0))
            extras["attachment"] = Attachment("game.json", "text/json", content, "Here:", "No link")
            extras["language"] = "en"
        case "import":
            text = repr(fetch(AttachedFile(event.file, 100)))
    return Outcome(
        state=json.dumps(table).encode(),
        replies=[Reply(place, text, **extras)],
        logs={"journal": LogEdit(append=[event.id.encode()])},
        wake_at=table.get("wake_at"),
        faces=faces,
        joined=[event.sender.id] if event.sender else [],
        left=[],
    )


TOY = Engine(
    decide,
    apology=lambda state, event: Reply(event.place, "sorry", language="en"),
    overflow_notice=lambda reply: Reply(reply.place, "see /recap"),
    holds_game=lambda state: "game" in json.loads(state),
)
