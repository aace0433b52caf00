"""One process at a time works on a library. A server that holds it leaves its address for the others."""

import itertools
import logging
import time
from pathlib import Path

from filelock import FileLock, Timeout

from earmark_core.errors import EarmarkError

logger = logging.getLogger(__name__)

POLL_S = 0.1
POLLS_BEFORE_NOTICE = 10


class LibraryLock:
    def __init__(self, library: Path) -> None:
        self._library = library
        self._lock = FileLock(library / "lock", thread_local=False)
        # Only ever believed while the lock is held, since a killed server leaves it behind.
        self._address_file = library / "server-address"

    def acquire_or_find_server(self) -> str | None:
        """Take the lock, or return the URL of the server that has it. Waits while another command has it."""
        make_library_folder(self._library)
        for polls in itertools.count():
            if self._try_to_acquire():
                break
            if url := self._read_address():
                return url
            if polls == POLLS_BEFORE_NOTICE:
                logger.warning("Waiting for another command to finish with the library %s", self._library)
            time.sleep(POLL_S)
        return None

    def find_server(self) -> str | None:
        if not self._read_address():
            return None
        if self._try_to_acquire():
            self.release()
        return self._read_address()

    def announce_server(self, url: str) -> None:
        self._address_file.write_text(url)

    def release(self) -> None:
        if self._lock.is_locked:
            self._address_file.unlink(missing_ok=True)
            self._lock.release()

    def _try_to_acquire(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        self._address_file.unlink(missing_ok=True)
        return True

    def _read_address(self) -> str | None:
        try:
            return self._address_file.read_text() or None
        except (FileNotFoundError, NotADirectoryError):
            return None


def make_library_folder(library: Path) -> None:
    """A new library is private to its user."""
    try:
        library.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise EarmarkError(f"{library} can't be used as a library: {error.strerror}.") from error
