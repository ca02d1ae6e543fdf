"""Counts for Prometheus. They are plain integers until someone asks for them."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prometheus_client import Metric


class Metrics:
    def __init__(self) -> None:
        self.events: Counter[tuple[str, str]] = Counter()
        self.sends: Counter[tuple[str, str]] = Counter()
        self.replies: Counter[tuple[str, str]] = Counter()
        self.conflicts = 0

    def exposition(self) -> tuple[bytes, str]:
        """The page's body and its media type."""
        import prometheus_client as prometheus

        registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        registry.register(self)
        return prometheus.generate_latest(registry), prometheus.CONTENT_TYPE_LATEST

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily

        for name, meaning, counts in (
            ("luktao_events", "Events handled, timers included", self.events),
            ("luktao_sends", "Calls made to send replies", self.sends),
            ("luktao_replies", "Replies that left the outbox", self.replies),
        ):
            family = CounterMetricFamily(name, meaning, labels=["platform", "result"])
            for labels, count in sorted(counts.items()):
                family.add_metric(labels, count)
            yield family
        meaning = "Commits decided again because the table had changed"
        yield CounterMetricFamily("luktao_conflicts", meaning, self.conflicts)
