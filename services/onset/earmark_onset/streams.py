"""Writing WAV and zip files a piece at a time, so that their length costs no memory."""

import io
import wave
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, cast

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

SAMPLE_BYTES = 2


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, content: "ReadableBuffer") -> int:
        self._held += content
        return memoryview(content).nbytes

    def drain(self) -> bytes:
        content, self._held = bytes(self._held), bytearray()
        return content


def stream_wav(pieces: Iterable[bytes], frame_count: int, rate_hz: int, channels: int) -> Iterator[bytes]:
    """The pieces hold exactly `frame_count` frames of 16-bit samples."""
    header = io.BytesIO()
    with wave.open(header, "wb") as writer:
        writer.setparams((channels, SAMPLE_BYTES, rate_hz, frame_count, "NONE", ""))
        writer.writeframesraw(b"")
        promised = header.getvalue()  # Closing would correct the length to the none that was written.
    yield promised
    yield from pieces


def stream_zip(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """Each file is a name and its pieces, and is smaller than 2 GB."""
    pipe = _Pipe()
    with zipfile.ZipFile(cast(IO[bytes], pipe), "w") as archive:
        for name, pieces in files:
            with archive.open(name, "w") as member:
                for piece in pieces:
                    member.write(piece)
                    yield pipe.drain()
    yield pipe.drain()
