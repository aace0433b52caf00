"""Runs the relay and the readers. Kafka's clients have an event loop of their own, which no handler or request uses."""

import asyncio
import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from earmark_core.bus.delivery import Subscription
from earmark_core.bus.kafka.brokers import KAFKA_FAULTS, Brokers, outlast_faults
from earmark_core.bus.kafka.reader import Reader
from earmark_core.bus.kafka.relay import Relay
from earmark_core.bus.kafka.writer import Writer
from earmark_core.bus.outbox import Envelope
from earmark_core.cluster_settings import KafkaSettings
from earmark_core.database import Database
from earmark_core.errors import UnavailableError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

LAG_TIMEOUT_S = 8.0


class KafkaBus:
    """It starts whether or not the brokers answer: until they do, messages wait in the outbox."""

    def __init__(self, settings: KafkaSettings, database: Database, stopping: threading.Event) -> None:
        self._brokers = Brokers(settings)
        self._database = database
        self._stopping = stopping
        self._writer = Writer(self._brokers)
        self._readers: list[Reader] = []
        self._has_topics = threading.Event()
        self._loop = asyncio.new_event_loop()
        self._loop_thread = threading.Thread(target=self._loop.run_forever, name="kafka", daemon=True)

    def start(self, subscriptions: Sequence[Subscription]) -> None:
        by_service = defaultdict(list)
        for subscription in subscriptions:
            by_service[subscription.group.partition(".")[0]].append(subscription)
        self._readers = [
            Reader(self._brokers, service, its_own, self._database, self._stopping)
            for service, its_own in by_service.items()
        ]
        self._relay = Relay(self._database, next(iter(by_service)), self._send)
        self._relay_thread = threading.Thread(target=self._relay.run, name="relay", daemon=True)
        self._reading = self._loop.create_task(self._read())
        self._loop_thread.start()
        self._relay_thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if not self._loop_thread.is_alive():
            return
        self._submit(self._stop_reading()).result()
        self._relay.stop()
        self._relay_thread.join()
        self._submit(self._writer.close()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._loop_thread.join()
        self._loop.close()

    @property
    def is_alive(self) -> bool:
        """False only after a fault that needs a restart. An outage of Kafka or the database is not one."""
        return self._relay_thread.is_alive() and not self._reading.done()

    @property
    def partition_count(self) -> int:
        return sum(reader.partition_count for reader in self._readers)

    @property
    def rebalance_count(self) -> int:
        return sum(reader.rebalance_count for reader in self._readers)

    def lag(self) -> dict[str, int] | None:
        """By subscription, for the partitions that this replica reads. None while it is cut off from its group."""

        async def measure() -> dict[str, int] | None:
            waiting: Counter[str] = Counter()
            with suppress(*KAFKA_FAULTS, AssertionError):  # aiokafka asserts that a partition is still assigned.
                async with asyncio.timeout(LAG_TIMEOUT_S):
                    for reader in self._readers:
                        waiting.update(await reader.lag())
                    return dict(waiting) if all(reader.is_member for reader in self._readers) else None
            return None

        return None if self._stopping.is_set() else self._submit(measure()).result()

    async def _read(self) -> None:
        try:
            await outlast_faults(self._brokers.create_topics)
            self._has_topics.set()
            async with asyncio.TaskGroup() as tasks:
                for reader in self._readers:
                    tasks.create_task(reader.run())
        except Exception:
            logger.exception("Messages are no longer being read")

    async def _stop_reading(self) -> None:
        for reader in self._readers:
            await reader.finish_batches()
        self._reading.cancel()
        await asyncio.wait([self._reading])
        for reader in self._readers:
            reader.close()

    def _send(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        # A broker would otherwise make the topic itself, with its own defaults.
        if not self._has_topics.wait(1):
            raise UnavailableError("Kafka has not been reached yet.")
        return self._submit(self._writer.send(envelopes)).result()

    def _submit(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)
