"""Reaching the brokers, and making sure that they have every topic."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.helpers import create_ssl_context

from earmark_core.cluster_settings import KafkaSettings
from earmark_core.errors import EarmarkError
from earmark_core.messages import MESSAGE_TYPES, Message

logger = logging.getLogger(__name__)

# A request's JSON may be 4 MB, and percent-encoding can triple the paths in it.
MAX_MESSAGE_BYTES = 16 * 2**20
ONLY_FOR_GROUP_HEADER = "only-for-group"
KAFKA_FAULTS = (errors.KafkaError, OSError)
RECONNECT_WAIT_S = 2.0
CLOSE_TIMEOUT_S = 5.0
MAX_DEFAULT_COPIES = 3


class Brokers:
    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self.client_options = _client_options(settings)

    def named(self, topic_or_group: str) -> str:
        return self.settings.kafka_prefix + topic_or_group

    def unnamed(self, name: str) -> str:
        return name.removeprefix(self.settings.kafka_prefix)

    async def create_topics(self) -> None:
        """Topics that exist are left alone, so an operator may make them beforehand and deny the right to."""
        admin = AIOKafkaAdminClient(**self.client_options)
        try:
            await admin.start()
            existing = set(await admin.list_topics())
            if missing := [kind for topic, kind in MESSAGE_TYPES.items() if self.named(topic) not in existing]:
                broker_count = len((await admin.describe_cluster())["brokers"])
                copies = self.settings.kafka_replication_factor or min(broker_count, MAX_DEFAULT_COPIES)
                reply = await admin.create_topics([self._new_topic(kind, copies) for kind in missing])
                for topic, code, *reason in reply.topic_errors:
                    if code not in (errors.NoError.errno, errors.TopicAlreadyExistsError.errno):
                        raise errors.for_code(code)(topic, *reason)
        finally:
            await admin.close()

    def _new_topic(self, kind: type[Message], copies: int) -> NewTopic:
        # These tell of the whole library. They are few, and a service added years later still needs them all.
        has_one_key = kind.key is Message.key
        retention_ms = -1 if has_one_key else self.settings.kafka_retention_days * 86_400_000
        configs = {"max.message.bytes": str(MAX_MESSAGE_BYTES), "retention.ms": str(retention_ms)}
        partitions = 1 if has_one_key else self.settings.kafka_partitions
        return NewTopic(self.named(kind.topic), partitions, copies, topic_configs=configs)


def _client_options(settings: KafkaSettings) -> dict[str, Any]:
    protocol = "SSL" if settings.kafka_tls else "PLAINTEXT"
    options: dict[str, Any] = {
        "bootstrap_servers": [server.strip() for server in settings.kafka_servers.split(",")],
        "client_id": "earmark",
        "security_protocol": f"SASL_{protocol}" if settings.kafka_sasl_mechanism else protocol,
        "retry_backoff_ms": 500,
    }
    if settings.kafka_tls:
        try:
            options["ssl_context"] = create_ssl_context(
                cafile=settings.kafka_ca_file, certfile=settings.kafka_certificate_file, keyfile=settings.kafka_key_file
            )
        except OSError as error:
            raise EarmarkError(f"Kafka's TLS files can't be loaded: {error.strerror}.") from error
    if settings.kafka_password:
        options["sasl_mechanism"] = settings.kafka_sasl_mechanism
        options["sasl_plain_username"] = settings.kafka_username
        options["sasl_plain_password"] = settings.kafka_password.get_secret_value()
    return options


async def outlast_faults(work: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            return await work()
        except KAFKA_FAULTS as error:
            logger.warning("Waiting for Kafka: %r", error)
            await asyncio.sleep(RECONNECT_WAIT_S)


async def try_briefly(work: Awaitable[None]) -> None:
    """For courtesies such as leaving a group, which aiokafka would retry for as long as the brokers are away."""
    with suppress(*KAFKA_FAULTS):
        await asyncio.wait_for(work, CLOSE_TIMEOUT_S)
