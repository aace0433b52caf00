"""Handing a batch of messages to a handler: retries, then parking. Every bus delivers through this."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from earmark_core.bus.outbox import Envelope
from earmark_core.bus.parking import park
from earmark_core.database import DATABASE_OUTAGES, Database
from earmark_core.errors import EarmarkError, UnavailableError
from earmark_core.messages import MESSAGE_TYPES, Message

logger = logging.getLogger(__name__)

RETRY_WAITS_S = (0.05, 0.3)
MAX_OUTAGE_WAIT_S = 5.0
# These are no fault of the message, so it waits for them to pass.
OUTAGES = (UnavailableError, *DATABASE_OUTAGES)


class StoppingError(Exception):
    """Raised by long work when the process stops. Its messages are delivered again at the next start."""


@dataclass(frozen=True)
class Subscription:
    """`group` is `service.purpose`. Each message goes to one member of a group, in batches, on `workers` threads."""

    group: str
    message_types: tuple[type[Message], ...]
    handle: Callable[[list[Any]], None]
    batch_size: int = 200
    workers: int = 1

    @property
    def topics(self) -> list[str]:
        return [kind.topic for kind in self.message_types]


def one_by_one(handle: Callable[..., None], *leading_arguments: object) -> Callable[[list[Any]], None]:
    """A batch handler made from one that takes a single message, last."""

    def handle_each(messages: list[Any]) -> None:
        for message in messages:
            handle(*leading_arguments, message)

    return handle_each


class Bus(Protocol):
    def start(self, subscriptions: Sequence[Subscription]) -> None: ...

    def stop(self) -> None:
        """Return once the batches in hand are done or given up."""


def deliver(
    database: Database, subscription: Subscription, envelopes: Sequence[Envelope], stopping: threading.Event
) -> None:
    """Return once every message is handled or parked. Raises StoppingError if the process stops first."""
    envelopes = [envelope for envelope in envelopes if envelope.only_for_group in (None, subscription.group)]

    def attempt(batch: Sequence[Envelope]) -> Exception | None:
        try:
            messages = [MESSAGE_TYPES[envelope.topic].model_validate_json(envelope.body) for envelope in batch]
            outlast_outages(lambda: subscription.handle(messages), stopping)
        except StoppingError:
            raise
        except Exception as error:
            return error
        return None

    if not envelopes or not attempt(envelopes):
        return
    # One at a time, so that only the culprit is parked.
    for envelope in envelopes:
        for wait_s in RETRY_WAITS_S:
            if not (error := attempt([envelope])):
                break
            if stopping.wait(wait_s):
                raise StoppingError
        else:
            logger.error("%s parked a message", subscription.group, exc_info=error, extra={"key": envelope.key})
            reason = str(error) if isinstance(error, EarmarkError) else f"{type(error).__name__}: {error}"
            outlast_outages(partial(park, database, subscription.group, envelope, reason[:1000]), stopping)


def outlast_outages(work: Callable[[], object], stopping: threading.Event) -> None:
    wait_s = 0.2
    while True:
        try:
            work()
        except OUTAGES as error:
            logger.warning("Waiting to try again: %s", str(error.__cause__ or error).partition("\n")[0])
            if stopping.wait(wait_s):
                raise StoppingError from error
            wait_s = min(2 * wait_s, MAX_OUTAGE_WAIT_S)
        else:
            return
