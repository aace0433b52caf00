"""A log line and Prometheus metrics for each batch and each request, and gauges of the work that waits."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import sqlalchemy as sa
from prometheus_client import Counter, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette import types as asgi

from earmark.cluster.logs import logging_about
from earmark_core.bus.delivery import Bus, Subscription
from earmark_core.bus.kafka.bus import KafkaBus
from earmark_core.database import DATABASE_OUTAGES, Database, starts_with
from earmark_core.messages import Message, RecordingMessage
from earmark_core.tables import outbox, parked

logger = logging.getLogger(__name__)

BATCH_BUCKETS_S = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
HANDLED = Counter("earmark_messages_handled", "Messages whose results were stored", ["group"])
FAILED = Counter("earmark_batches_failed", "Attempts that raised an error", ["group"])
BATCH_SECONDS = Histogram("earmark_batch_seconds", "Time spent on a batch", ["group"], buckets=BATCH_BUCKETS_S)
REQUESTS = Counter("earmark_requests", "Requests answered", ["route", "status"])
REQUEST_SECONDS = Histogram("earmark_request_seconds", "Time until a reply began", ["route"])


class ObservedBus:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def start(self, subscriptions: Sequence[Subscription]) -> None:
        self._bus.start([_observed(subscription) for subscription in subscriptions])

    def stop(self) -> None:
        self._bus.stop()


def _observed(subscription: Subscription) -> Subscription:
    group = subscription.group
    handled, failed, batch_seconds = HANDLED.labels(group), FAILED.labels(group), BATCH_SECONDS.labels(group)

    def handle(messages: list[Message]) -> None:
        recording_ids = sorted({each.recording_id for each in messages if isinstance(each, RecordingMessage)})
        topics = sorted({message.topic for message in messages})
        began = time.monotonic()
        with logging_about(group=group, topics=topics, recording_ids=recording_ids):
            try:
                subscription.handle(messages)
            except Exception as error:
                failed.inc()
                logger.warning("A batch was not finished", extra={"reason": repr(error)[:1000]})
                raise
            duration_s = time.monotonic() - began
            logger.info("Handled a batch", extra={"count": len(messages), "duration_s": round(duration_s, 3)})
        handled.inc(len(messages))
        batch_seconds.observe(duration_s)

    return replace(subscription, handle=handle)


class ObservedRequests:
    """A query string is never logged: it may hold a token, or what someone searched for."""

    def __init__(self, app: asgi.ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send) -> None:
        began, has_replied = time.monotonic(), False

        async def send_observed(message: asgi.Message) -> None:
            nonlocal has_replied
            if message["type"] == "http.response.start":
                has_replied = True
                _note_request(scope, message["status"], time.monotonic() - began)
            await send(message)

        try:
            await self._app(scope, receive, send_observed)
        except Exception:
            if scope["type"] == "http" and not has_replied:
                _note_request(scope, 500, time.monotonic() - began)
            raise


def _note_request(scope: asgi.Scope, status: int, duration_s: float) -> None:
    route = getattr(scope.get("endpoint"), "__name__", "other")
    REQUESTS.labels(route, status).inc()
    REQUEST_SECONDS.labels(route).observe(duration_s)
    fields = {"method": scope["method"], "path": scope["path"], "status": status, "duration_s": round(duration_s, 3)}
    if recording_id := scope.get("path_params", {}).get("recording_id"):
        fields["recording_ids"] = [recording_id]
    is_probe = route in ("check_ready", "check_alive") and status == 200
    logger.log(logging.DEBUG if is_probe else logging.INFO, "Answered a request", extra=fields)


class Backlog(Collector):
    """Measured when scraped. What can't be measured is left out, never shown as zero."""

    def __init__(self, service: str, database: Database, bus: KafkaBus) -> None:
        self._service = service
        self._database = database
        self._bus = bus

    def describe(self) -> list[Metric]:
        """Without this, registering would measure at once."""
        return []

    def collect(self) -> Iterator[Metric]:
        lag = self._bus.lag()
        yield GaugeMetricFamily("earmark_kafka_up", "Whether this replica is in its consumer group", lag is not None)
        yield CounterMetricFamily("earmark_rebalances", "Times that it was given partitions", self._bus.rebalance_count)
        yield GaugeMetricFamily("earmark_partitions", "Partitions that it reads", self._bus.partition_count)
        by_group = GaugeMetricFamily("earmark_consumer_lag", "Unhandled messages on its partitions", labels=["group"])
        for group, count in (lag or {}).items():
            by_group.add_metric([group], count)
        yield by_group
        count_rows = sa.select(sa.func.count()).select_from
        own = starts_with(parked.c.group, f"{self._service}.")
        with suppress(*DATABASE_OUTAGES):
            with self._database.read() as connection:
                unsent, set_aside = (
                    connection.scalar(count_rows(outbox)),
                    connection.scalar(count_rows(parked).where(own)),
                )
            yield GaugeMetricFamily("earmark_outbox_messages", "Messages not yet sent from its database", unsent)
            yield GaugeMetricFamily("earmark_parked_messages", "Messages that the service gave up on", set_aside)
