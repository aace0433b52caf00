"""Publishing, and watching what a bus delivers."""

import threading
from contextlib import contextmanager

from earmark_core.bus.delivery import Subscription
from earmark_core.bus.outbox import publish
from earmark_core.messages import RecordingRemoved
from tests.server import eventually

WAIT_S = 120


class Inbox:
    """A subscription that keeps the batches that it finished. `before` runs first, and may block or raise."""

    def __init__(self, group, *message_types, before=lambda messages: None, **options):
        self.batches = []
        self._before = before
        self.subscription = Subscription(group, message_types or (RecordingRemoved,), self._handle, **options)

    @property
    def messages(self):
        return [message for batch in list(self.batches) for message in batch]

    @property
    def ids(self):
        return [message.recording_id for message in self.messages]

    def wait_for(self, count):
        eventually(lambda: len(self.messages) >= count)
        return self

    def _handle(self, messages):
        self._before(messages)
        self.batches.append(messages)


def removals(*recording_ids):
    return [RecordingRemoved(recording_id=str(recording_id)) for recording_id in recording_ids]


def send(database, messages):
    with database.write() as connection:
        publish(connection, messages)


@contextmanager
def running(make_bus, database, *inboxes, stopping=None):
    bus = make_bus(database, stopping or threading.Event())
    bus.start([inbox.subscription for inbox in inboxes])
    try:
        yield bus
    finally:
        bus.stop()
