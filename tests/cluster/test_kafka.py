"""What only the Kafka bus has: replicas, a relay, brokers that ask who is calling."""

import threading
import time
from contextlib import ExitStack, closing
from functools import partial

import pytest

from earmark_core.bus.kafka import lanes, reader
from earmark_core.bus.kafka.brokers import MAX_MESSAGE_BYTES
from earmark_core.bus.outbox import publish
from earmark_core.bus.parking import list_parked
from earmark_core.database import Database
from earmark_core.messages import TokenRevoked
from earmark_core.tables import outbox
from tests.core.contracts.buses import WAIT_S, Inbox, removals, running, send
from tests.core.contracts.test_database import rows_of
from tests.server import eventually


def test_handlers_slower_than_every_timeout_cause_no_rebalance(make_bus, database, monkeypatch):
    monkeypatch.setattr(reader, "MAX_POLL_INTERVAL_MS", 5000)
    began = []

    def slow_at_first(name, messages):
        if name not in began:
            began.append(name)
            time.sleep(15)

    first, second = (Inbox("one.work", before=partial(slow_at_first, name), batch_size=1) for name in "ab")
    with running(make_bus, database, first) as first_bus, running(make_bus, database, second) as second_bus:
        eventually(lambda: first_bus.partition_count == second_bus.partition_count == 1)
        rebalances = first_bus.rebalance_count, second_bus.rebalance_count
        send(database, removals(*range(40)))
        eventually(lambda: len(first.ids + second.ids) >= 40)
        assert (first_bus.rebalance_count, second_bus.rebalance_count) == rebalances
    assert sorted(began) == ["a", "b"]
    assert sorted(map(int, first.ids + second.ids)) == list(range(40))


def test_a_replica_joins_while_another_is_busy_and_takes_over_its_share(make_bus, database):
    release = threading.Event()
    busy, joining = Inbox("one.work", before=lambda _: release.wait(WAIT_S), batch_size=1), Inbox("one.work")
    with running(make_bus, database, busy) as bus:
        send(database, removals(*range(40)))
        eventually(lambda: bus.lag() == {"one.work": 40})
        with running(make_bus, database, joining):
            joining.wait_for(10)
            assert busy.ids == []
            release.set()
            eventually(lambda: len(set(busy.ids + joining.ids)) == 40)
    # Only the message in hand can have been done by both.
    assert len(busy.ids + joining.ids) <= 41


def test_a_full_lane_leaves_its_backlog_with_the_broker_and_counts_it(make_bus, database, monkeypatch):
    monkeypatch.setattr(lanes, "MAX_QUEUED_BYTES", 10_000)
    monkeypatch.setattr(reader, "FETCH_WAIT_MS", 200)
    release = threading.Event()
    stuck, tokens = Inbox("one.stuck", before=lambda _: release.wait(WAIT_S)), Inbox("one.tokens", TokenRevoked)
    ids = [f"{n:01000}" for n in range(3000)]
    with running(make_bus, database, stuck, tokens) as bus:
        send(database, [*removals(*ids), TokenRevoked(token_id="t")])
        tokens.wait_for(1)
        eventually(lambda: bus.lag() == {"one.stuck": 3000, "one.tokens": 0})
        assert len(bus._readers[0]._lanes[0]._queue) < 1500
        release.set()
        eventually(lambda: bus.lag() == {"one.stuck": 0, "one.tokens": 0})
    assert sorted(stuck.ids) == ids


def test_replicas_relay_each_message_once_even_one_that_commits_late(make_bus, database):
    inbox = Inbox("one.work")
    with ExitStack() as stack:
        other = stack.enter_context(closing(Database(database.engine.url)))
        stack.enter_context(running(make_bus, database, inbox))
        stack.enter_context(running(make_bus, other, Inbox("two.tokens", TokenRevoked)))
        with database.write() as late:
            publish(late, removals(0))
            for n in range(1, 100):
                send((database, other)[n % 2], removals(n))
            inbox.wait_for(99)
        inbox.wait_for(100)
        eventually(lambda: rows_of(database, outbox) == [])
    assert sorted(map(int, inbox.ids)) == list(range(100))


def test_a_message_too_large_for_kafka_is_parked_and_blocks_nothing(make_bus, database):
    with running(make_bus, database, inbox := Inbox("one.work", TokenRevoked)):
        send(database, [TokenRevoked(token_id="x" * MAX_MESSAGE_BYTES), TokenRevoked(token_id="small")])
        assert inbox.wait_for(1).messages == [TokenRevoked(token_id="small")]
    assert (TokenRevoked.topic, "The message is larger than Kafka takes.") in [
        (parked.topic, parked.reason) for parked in list_parked(database, "one")
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {"kafka_password": "wrong"},
        {"kafka_ca_file": None},
        {"kafka_certificate_file": None, "kafka_key_file": None},
        {"kafka_ca_file": None, "kafka_certificate_file": None, "kafka_key_file": None, "kafka_tls": False},
    ],
    ids=["wrong password", "untrusted broker", "no client certificate", "no TLS"],
)
def test_without_trust_messages_wait_in_the_outbox(make_bus, database, caplog, settings):
    send(database, removals("kept"))
    with running(partial(make_bus, **settings), database, Inbox("one.work")) as bus:
        eventually(lambda: "Waiting for Kafka" in caplog.text)
        assert bus.is_alive
        assert bus.lag() is None
    assert len(rows_of(database, outbox)) == 1


def test_sasl_plain_works_as_scram_does(make_bus, database):
    with running(partial(make_bus, kafka_sasl_mechanism="PLAIN"), database, inbox := Inbox("one.work")):
        send(database, removals("plain"))
        assert inbox.wait_for(1).ids == ["plain"]
