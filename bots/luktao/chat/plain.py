"""A reply as bare text, for the terminal and for a platform that refused something richer."""

from collections.abc import Callable

from luktao.chat.replies import Card, Reply, Row


def card_text(card: Card, draw: Callable[[Row], str] | None = None) -> str:
    rows = (draw(row) if draw else row.text for row in card.rows)
    return "\n".join([card.title, *rows] if card.title else rows)


def plain_text(reply: Reply, draw: Callable[[Row], str] | None = None) -> str:
    """Everything but the buttons and the attachment. `draw` may decorate a card's rows."""
    cards = "\n\n".join(card_text(card, draw) for card in reply.cards)
    awaited = " ".join([reply.awaited, *(f"@{person.name}" for person in reply.mentions)])
    return "\n".join(filter(None, [reply.text, cards, awaited.strip()]))
