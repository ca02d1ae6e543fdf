"""Inline keyboards, which several replies may have to share."""

from collections.abc import Sequence
from typing import Any

from luktao.chat.layout import button_rows
from luktao.chat.lengths import clip_graphemes, clip_units
from luktao.chat.replies import Button

Rows = list[list[dict[str, Any]]]

SAYS_PREFIX = "»"
"""Marks callback data that stands for a typed message. The game's own data is ASCII."""
MARKS = "①②③④⑤⑥⑦⑧"
"""In a merged message, these tie each set of buttons to its reply."""
ROW_COLUMNS = 36
MOST_DATA_BYTES = 64


def keyboard(buttons: Sequence[Button], mark: str = "") -> Rows:
    rows = button_rows(buttons, ROW_COLUMNS - 6 if mark else ROW_COLUMNS)
    return [[_key(button, mark) for button in row] for row in rows]


def _key(button: Button, mark: str) -> dict[str, Any]:
    label = f"{mark} {clip_graphemes(button.label, 48)}".strip()
    data = SAYS_PREFIX + button.says if button.says else button.data
    if button.draft or (button.says and len(data.encode()) > MOST_DATA_BYTES):
        return {"text": label, "copy_text": {"text": clip_units(button.draft or button.says, 256)}}
    return {"text": label, "callback_data": data}


def without_set_of(data: str, rows: Rows) -> Rows:
    """A merged keyboard without the buttons of the reply that `data` came from."""
    if not all(row and row[0].get("text", " ")[0] in MARKS for row in rows):
        return []
    spent = {key["text"][0] for row in rows for key in row if key.get("callback_data") == data}
    return [row for row in rows if row[0]["text"][0] not in spent]
