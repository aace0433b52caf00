"""Messages that were fetched and are not yet handled: a queue a subscription, and each partition's progress."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from earmark_core.bus.delivery import StoppingError, Subscription, deliver
from earmark_core.bus.outbox import Envelope
from earmark_core.database import Database

MAX_QUEUED_BYTES = 8 * 2**20
# About what Python spends on a queued message, besides its body.
OVERHEAD_BYTES = 600


@dataclass
class Progress:
    """Batches finish in any order, so the offset to commit trails the oldest message that a group still owes."""

    next_offset: int
    committed_offset: int | None = None
    # In order of offset.
    groups_owing: dict[int, set[str]] = field(default_factory=dict)
    is_lost: bool = False

    @property
    def done_until_offset(self) -> int:
        return next(iter(self.groups_owing), self.next_offset)

    def note_done(self, offset: int, group: str) -> None:
        owing = self.groups_owing.get(offset, set())
        owing.discard(group)
        if not owing:
            self.groups_owing.pop(offset, None)


class Fetched(NamedTuple):
    envelope: Envelope
    progress: Progress
    offset: int


class Lane:
    """One subscription's queue and worker threads. Its methods run on the event loop."""

    def __init__(
        self, subscription: Subscription, database: Database, stopping: threading.Event, on_done: Callable[[], None]
    ) -> None:
        self.subscription = subscription
        self.in_hand: set[asyncio.Future[None]] = set()
        self.failure: BaseException | None = None
        self._database = database
        self._stopping = stopping
        self._on_done = on_done
        self._queue: deque[Fetched] = deque()
        self._queued_bytes = 0
        self._workers = ThreadPoolExecutor(subscription.workers, subscription.group)

    @property
    def is_full(self) -> bool:
        return self._queued_bytes > MAX_QUEUED_BYTES

    def add(self, fetched: Fetched) -> None:
        fetched.progress.groups_owing.setdefault(fetched.offset, set()).add(self.subscription.group)
        self._queue.append(fetched)
        self._queued_bytes += _size_bytes(fetched)

    def hand_out(self) -> None:
        while len(self.in_hand) < self.subscription.workers and (batch := self._take_batch()):
            envelopes = [fetched.envelope for fetched in batch]
            work = asyncio.get_running_loop().run_in_executor(
                self._workers, deliver, self._database, self.subscription, envelopes, self._stopping
            )
            self.in_hand.add(work)
            work.add_done_callback(partial(self._finish, batch))

    def close(self) -> None:
        self._workers.shutdown()

    def _take_batch(self) -> list[Fetched]:
        batch: list[Fetched] = []
        while self._queue and len(batch) < self.subscription.batch_size:
            fetched = self._queue.popleft()
            self._queued_bytes -= _size_bytes(fetched)
            if not fetched.progress.is_lost:
                batch.append(fetched)
        return batch

    def _finish(self, batch: list[Fetched], work: asyncio.Future[None]) -> None:
        self.in_hand.remove(work)
        if (error := work.exception()) is None:
            for fetched in batch:
                fetched.progress.note_done(fetched.offset, self.subscription.group)
        elif not isinstance(error, StoppingError):
            self.failure = error
        self._on_done()


def _size_bytes(fetched: Fetched) -> int:
    return len(fetched.envelope.body) + OVERHEAD_BYTES
