"""Starting, awaiting and stopping the cluster's programs."""

import ctypes
import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from earmark_core.errors import EarmarkError

HOST = "127.0.0.1"
PROGRAMS = Path(__file__).parents[2] / ".cache" / "cluster"
START_TIMEOUT_S = 300
STOP_TIMEOUT_S = 90
PR_SET_PDEATHSIG = 1

# Below the ports that outgoing connections take, so that one stays free while its program restarts.
_unused_ports = random.sample(range(20_000, 32_000), 12_000)


def free_port() -> int:
    while True:
        port = _unused_ports.pop()
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def run(command: Sequence[object], **options: Any) -> None:
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    if done.returncode:
        raise EarmarkError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


class Process:
    """A program that can be stopped and started again. Its output goes to `log`."""

    def __init__(
        self,
        command: Sequence[object],
        log: Path,
        is_ready: Callable[[], bool],
        environment: Mapping[str, str] | None = None,
        stop_signal: signal.Signals = signal.SIGTERM,
        **options: Any,
    ) -> None:
        self.log = log
        self._command = [str(part) for part in command]
        self._is_ready = is_ready
        self._stop_signal = stop_signal
        self._options: dict[str, Any] = options | {"env": os.environ | dict(environment or {})}
        self._running: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._running.pid if self._running and self._running.poll() is None else None

    def start(self) -> None:
        if self.pid:
            return
        self.log.parent.mkdir(exist_ok=True)
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
        with self.log.open("ab") as output:
            # Ctrl+C then reaches only the parent, which stops them in order. If it is killed, they stop too.
            self._running = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                preexec_fn=prctl and (lambda: prctl(PR_SET_PDEATHSIG, int(self._stop_signal))),
                **self._options,
            )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while not self._is_ready():
            if not self.pid or time.monotonic() > deadline:
                last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-15:])
                raise EarmarkError(f"{self.log.stem} did not start. The end of {self.log}:\n{last_lines}")
            time.sleep(0.2)

    def ask_to_stop(self) -> None:
        if self._running:
            self._running.send_signal(self._stop_signal)

    def wait_until_stopped(self) -> int | None:
        """Returns its exit status."""
        try:
            return self._running.wait(STOP_TIMEOUT_S) if self._running else None
        except subprocess.TimeoutExpired:
            return self.kill()

    def stop(self) -> int | None:
        self.ask_to_stop()
        return self.wait_until_stopped()

    def kill(self) -> int | None:
        if self._running:
            self._running.kill()
        return self._running.wait() if self._running else None


def start_all(processes: Sequence[Process]) -> None:
    for process in processes:
        process.start()
    for process in processes:
        process.wait_until_ready()


def stop_all(processes: Sequence[Process]) -> None:
    for process in processes:
        process.ask_to_stop()
    for process in processes:
        process.wait_until_stopped()
