"""Kafka, PostgreSQL and S3, with their data in one private folder."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deploy.local.kafka import Kafka
from deploy.local.postgresql import PostgreSql
from deploy.local.processes import start_all, stop_all
from deploy.local.seaweedfs import SeaweedFs


class Infrastructure:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        self.folder = folder
        self.s3 = SeaweedFs(*self._place_for("seaweedfs"))
        self.kafka = Kafka(*self._place_for("kafka"))
        self.postgresql = PostgreSql(*self._place_for("postgresql"))
        self.processes = [self.s3.process, self.kafka.process, self.postgresql.process]

    def secret(self, name: str) -> str:
        """Made at first use, and kept for the next start."""
        path = self.folder / f"{name}.secret"
        if not path.exists():
            path.write_text(secrets.token_hex(24))
        return path.read_text()

    def _place_for(self, name: str) -> tuple[Path, Path, str]:
        return self.folder / name, self.folder / "logs" / f"{name}.log", self.secret(name)


@contextmanager
def running_infrastructure(folder: Path, *, keep_data: bool = False) -> Iterator[Infrastructure]:
    infrastructure = Infrastructure(folder.absolute())
    try:
        start_all(infrastructure.processes)
        yield infrastructure
    finally:
        if keep_data:
            stop_all(infrastructure.processes)
        else:
            infrastructure.s3.process.kill()
            infrastructure.kafka.process.kill()
            infrastructure.postgresql.process.stop()
            infrastructure.postgresql.discard()
