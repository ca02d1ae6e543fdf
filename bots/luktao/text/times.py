"""Times and spans, as people type them and as Babel writes them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from babel.dates import format_skeleton
from babel.units import format_unit

from luktao.text.args import Args
from luktao.text.catalog import Language
from luktao.text.terms import Number

MINUTE, HOUR, DAY = 60, 3600, 86400
_UNITS = {"minutes": MINUTE, "hours": HOUR, "days": DAY, "weeks": 7 * DAY}


def read_span(args: Args) -> int:
    """Seconds, from the likes of `24h`, `3 วัน` and `1d 12h`."""
    amounts = {seconds: Number(before=unit) for unit, seconds in _UNITS.items()}
    args.read(*amounts.values())
    return sum(seconds * (amount.value or 0) for seconds, amount in amounts.items())


def span(seconds: int, language: Language) -> str:
    days, rest = divmod(seconds, DAY) if seconds > 2 * DAY else (0, seconds)
    parts = {"day": days, "hour": rest // HOUR, "minute": rest % HOUR // MINUTE}
    return " ".join(
        format_unit(amount, f"duration-{unit}", locale=language.locale)
        for unit, amount in parts.items()
        if amount
    )


def moment(at: float, zone: str, language: Language) -> str:
    when = datetime.fromtimestamp(at, ZoneInfo(zone))
    return " ".join(format_skeleton(part, when, locale=language.locale) for part in ("MMMd", "Hm"))
