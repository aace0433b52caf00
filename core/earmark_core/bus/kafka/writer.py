"""Sending messages to Kafka."""

import asyncio
from collections.abc import Sequence

from aiokafka import AIOKafkaProducer
from aiokafka.errors import MessageSizeTooLargeError

from earmark_core.bus.kafka.brokers import (
    KAFKA_FAULTS,
    MAX_MESSAGE_BYTES,
    ONLY_FOR_GROUP_HEADER,
    Brokers,
    try_briefly,
)
from earmark_core.bus.outbox import Envelope
from earmark_core.errors import UnavailableError

SEND_TIMEOUT_S = 20
BATCH_BYTES = 256 * 2**10


class Writer:
    def __init__(self, brokers: Brokers) -> None:
        self._brokers = brokers
        self._producer: AIOKafkaProducer | None = None

    async def send(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        """Returns once the brokers hold every message, but for those returned, which are too large for them."""
        try:
            async with asyncio.timeout(SEND_TIMEOUT_S):
                producer = self._producer or await self._connect()
                receipts = [await self._enqueue(producer, envelope) for envelope in envelopes]
                too_large = []
                for envelope, outcome in zip(
                    envelopes, await asyncio.gather(*receipts, return_exceptions=True), strict=True
                ):
                    if isinstance(outcome, MessageSizeTooLargeError):
                        too_large.append(envelope)
                    elif isinstance(outcome, BaseException):
                        raise outcome
                return too_large
        except KAFKA_FAULTS as error:
            await self.close()
            raise UnavailableError(f"Kafka is not taking messages: {error!r}") from error

    async def close(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            await try_briefly(producer.stop())

    async def _connect(self) -> AIOKafkaProducer:
        self._producer = AIOKafkaProducer(
            **self._brokers.client_options,
            acks="all",
            max_batch_size=BATCH_BYTES,
            max_request_size=MAX_MESSAGE_BYTES,
            # Its own retries give up first, so that closing it leaves none behind.
            request_timeout_ms=1000 * SEND_TIMEOUT_S // 2,
        )
        await self._producer.start()
        return self._producer

    async def _enqueue(self, producer: AIOKafkaProducer, envelope: Envelope) -> asyncio.Future[object]:
        headers = [(ONLY_FOR_GROUP_HEADER, envelope.only_for_group.encode())] if envelope.only_for_group else []
        receipt: asyncio.Future[object]
        try:
            receipt = await producer.send(
                self._brokers.named(envelope.topic), envelope.body.encode(), envelope.key.encode(), headers=headers
            )
        except MessageSizeTooLargeError as error:
            receipt = asyncio.get_running_loop().create_future()
            receipt.set_exception(error)
        return receipt
