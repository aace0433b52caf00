"""Publishing: a message is written in the same transaction as the change that it tells of."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import sqlalchemy as sa

from earmark_core.database import insert
from earmark_core.messages import Message
from earmark_core.tables import outbox


class Envelope(NamedTuple):
    """A message on its way. A retried one is only for the group that parked it."""

    topic: str
    key: str
    body: str
    only_for_group: str | None = None

    @classmethod
    def around(cls, message: Message) -> Self:
        return cls(message.topic, message.key, message.model_dump_json())


def publish(connection: sa.Connection, messages: Iterable[Message]) -> None:
    insert(connection, outbox, [Envelope.around(message)._asdict() for message in messages])
