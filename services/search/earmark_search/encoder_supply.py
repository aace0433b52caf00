"""Getting the text encoder, and understanding queries as well as can be until it is here."""

import threading
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from earmark_core.errors import UnavailableError
from earmark_core.settings import Settings
from earmark_search.schemas import EncoderState
from earmark_search.text_encoder import TextEncoder, encoder_is_in, fetch_encoder
from earmark_search.understanding import ClassMatch, Interpreter

RETRY_AFTER_S = 600


class EncoderSupply:
    def __init__(self, settings: Settings) -> None:
        self.problem: str | None = None
        self._folder = settings.text_encoder_folder
        self._may_download = settings.download_text_encoder
        self._cache_folder = settings.library / "cache"
        # A file, so that on a machine with no network each new command doesn't wait to fail again.
        self._failure_note = self._cache_folder / "text-encoder-failure.txt"
        self._preparing = threading.Lock()
        self._words_only = Interpreter(None, self._cache_folder)
        self._with_encoder: Interpreter | None = None
        self._is_damaged = False

    @property
    def state(self) -> EncoderState:
        if encoder_is_in(self._folder):
            return "missing" if self._is_damaged else "ready"
        return "downloading" if self._preparing.locked() else "missing"

    def download(self) -> None:
        """Fetch the encoder if it is missing and wanted, unless that failed a moment ago."""
        if self.state != "missing" or not self._may_download:
            return
        with self._preparing:
            with suppress(FileNotFoundError):
                if time.time() - self._failure_note.stat().st_mtime < RETRY_AFTER_S:
                    self.problem = self._failure_note.read_text("utf-8")
                    return
            try:
                fetch_encoder(self._folder)
                self.problem = None
            except UnavailableError as error:
                self.problem = str(error)
                self._cache_folder.mkdir(parents=True, exist_ok=True)
                self._failure_note.write_text(self.problem, "utf-8")

    def keep_trying(self, stopping: threading.Event) -> None:
        """For a server: download until it works, then load the encoder so that no query waits for it."""
        self.download()
        while self._may_download and not encoder_is_in(self._folder) and not stopping.wait(RETRY_AFTER_S):
            self.download()
        if not stopping.is_set():
            # A download may be abandoned at exit, but ONNX Runtime aborts the process if its thread is.
            threading.Thread(target=self._warm_up, daemon=False).start()

    def _warm_up(self) -> None:
        with suppress(UnavailableError):
            self._interpreter().warm_up()

    def understand(self, text: str, known_ids: Collection[str], extra_names: Mapping[str, str]) -> list[ClassMatch]:
        try:
            return self._interpreter().understand(text, known_ids, extra_names)
        except UnavailableError as error:
            self.problem, self._is_damaged = str(error), True
            return self._words_only.understand(text, known_ids, extra_names)

    def _interpreter(self) -> Interpreter:
        if self.state != "ready":
            return self._words_only
        if self._with_encoder is None:
            self._with_encoder = Interpreter(TextEncoder(self._folder), self._cache_folder)
        return self._with_encoder
