"""How fast a chat may be sent to. It travels with the outbox's lease, so processes share it."""

from msgspec import Struct

# A little over a minute, since the platform's clock is not ours.
WINDOW_SECONDS = 61
BURST = 10
MOST_PINNING_CALLS = 5
LONGEST_BACKOFF_SECONDS = 16
CLOCK_SLACK_SECONDS = 5
"""How far apart two processes' clocks may be, before one is taken to have gone back."""


class Pace(Struct, omit_defaults=True):
    sent_at: list[float] = []
    """When each message within the window went, kept only where there is a limit."""
    pinned_at: list[float] = []
    """The same for calls about a pinned message, which use up the limit but not the burst."""
    failures: int = 0
    """Time-outs and server faults in a row."""
    rejections: int = 0
    """How often the platform has refused the replies at the head of the outbox."""
    pause: tuple[float, float] | None = None
    """When the platform asked for one, and for how many seconds."""

    def catch_up(self, now: float) -> None:
        """Forget what is old. If the clock has gone back, count from now."""
        if self.pause:
            since, seconds = self.pause
            self.pause = (min(since, now), seconds) if now < since + seconds else None
        if self.sent_at and (step := self.sent_at[-1] - now) > CLOCK_SLACK_SECONDS:
            self.sent_at = [at - step for at in self.sent_at]
        self.sent_at = [at for at in self.sent_at if at > now - WINDOW_SECONDS]
        self.pinned_at = [min(at, now) for at in self.pinned_at if at > now - WINDOW_SECONDS]

    def reserve_for_pinning(self, calls: int, now: float) -> bool:
        """Count calls about a pinned message, if the chat is quiet enough for them."""
        is_quiet = not self.pause and len(self.sent_at) < BURST
        if fits := is_quiet and len(self.pinned_at) + calls <= MOST_PINNING_CALLS:
            self.pinned_at += [now] * calls
        return fits

    def next_send_at(self, limit: int) -> float:
        """After a burst, what is left of the limit is spread until the window next has room."""
        limit -= len(self.pinned_at)
        if len(self.sent_at) < min(BURST, limit):
            return 0
        if len(self.sent_at) >= limit:
            return self.sent_at[-limit] + WINDOW_SECONDS
        first, last = self.sent_at[0], self.sent_at[-1]
        return last + (first + WINDOW_SECONDS - last) / (limit - len(self.sent_at) + 1)

    def should_merge(self, waiting: int) -> bool:
        return len(self.sent_at) + waiting > BURST

    def back_off(self) -> float:
        self.failures += 1
        return float(min(2 ** (self.failures - 1), LONGEST_BACKOFF_SECONDS))
