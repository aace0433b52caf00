"""The parts of a single process. `tests/cluster` runs the same suites on Kafka, PostgreSQL and S3."""

from contextlib import closing

import pytest

from earmark_core.bus.in_place import InPlaceBus
from earmark_core.database import Database
from earmark_core.migrating import migrate
from earmark_core.storage import FolderStore


@pytest.fixture
def empty_database(tmp_path):
    with closing(Database.in_file(tmp_path / "library.db")) as database:
        yield database


@pytest.fixture
def database(empty_database):
    migrate(empty_database, "earmark_core")
    return empty_database


@pytest.fixture
def make_bus():
    return InPlaceBus


@pytest.fixture
def store(tmp_path):
    return FolderStore(tmp_path / "store")
