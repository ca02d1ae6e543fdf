"""The one versioned encoding, shared by storage, backup and export."""

from functools import cache
from typing import Any, TypeVar

from msgspec import DecodeError, Raw, json

from luktao.table.table import Table

FORMAT = 1

T = TypeVar("T")

encode = json.Encoder().encode


class Unreadable(Exception):
    """Stored data that is damaged, or from a newer version. Never to be taken for no data."""


@cache
def _decoder(kind: Any) -> json.Decoder[Any]:
    return json.Decoder(kind)


def decode(data: bytes | Raw, kind: type[T]) -> T:
    try:
        decoded: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    except DecodeError as error:
        raise Unreadable(str(error)) from error
    return decoded


def decode_table(data: bytes) -> Table:
    table = decode(data, Table)
    if table.format != FORMAT:
        raise Unreadable(f"format {table.format}, but this version reads format {FORMAT}")
    return table
