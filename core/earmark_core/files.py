"""Opening a file that a user named."""

from pathlib import Path
from typing import IO

from earmark_core.errors import UnreadableAudioError


def open_file(path: Path) -> IO[bytes]:
    """Open a regular file, saying plainly why not. Opening a pipe would wait for ever."""
    try:
        if not path.is_file():
            problem = "This is a folder, not a file." if path.is_dir() else "There is no such file."
            raise UnreadableAudioError(problem)
        return path.open("rb", buffering=0)
    except OSError as error:
        raise UnreadableAudioError(f"The file can't be opened: {error.strerror}.") from error
