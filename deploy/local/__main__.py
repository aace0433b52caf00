"""`make cluster`."""

import signal
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer
from filelock import FileLock, Timeout

from deploy.local.cluster import Cluster
from deploy.local.infrastructure import running_infrastructure
from deploy.local.processes import HOST
from earmark.cluster.preparing import services_among
from earmark.serving import listen
from earmark_core.errors import EarmarkError


def main(
    folder: Annotated[Path, typer.Argument(help="Where the cluster keeps its data and logs.")],
    replicas: Annotated[list[str] | None, typer.Argument(help="Such as recognizer=2.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8440,
) -> None:
    """Run a whole cluster on loopback until Ctrl+C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _run(folder, _parse_counts(replicas or []), port)
    except Timeout:
        raise SystemExit(f"The cluster in {folder} is already running.") from None
    except EarmarkError as error:
        raise SystemExit(str(error)) from error


def _parse_counts(pairs: list[str]) -> dict[str, int]:
    counts = {name: count for name, _, count in (pair.partition("=") for pair in pairs)}
    services_among(list(counts))
    if not all(count.isdecimal() and int(count) for count in counts.values()):
        raise EarmarkError("Give each service a number of replicas, as in recognizer=2.")
    return {name: int(count) for name, count in counts.items()}


def _run(folder: Path, replica_counts: dict[str, int], port: int) -> None:
    with ExitStack() as running:
        running.enter_context(FileLock(folder / "lock", timeout=0))
        listen(HOST, port).close()
        print("Starting Kafka, PostgreSQL, SeaweedFS and the services.", flush=True)
        infrastructure = running.enter_context(running_infrastructure(folder, keep_data=True))
        cluster = running.enter_context(Cluster(infrastructure, port=port, replica_counts=replica_counts))
        print(f"The services' logs are in {cluster.folder / 'logs'}. Sign in as the owner; Ctrl+C stops it all.\n")
        print(f"{cluster.url}/api/v1/signin?token={cluster.token}\n", flush=True)
        alive = [*infrastructure.processes, *cluster.processes]
        while alive:
            time.sleep(1)
            for process in [process for process in alive if not process.pid]:
                print(f"{process.log.stem} has stopped; see {process.log}.", flush=True)
                alive.remove(process)


typer.run(main)
