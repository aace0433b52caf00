"""The similarity index's own tests, with its rows in PostgreSQL and its shards in S3."""

import pytest

from earmark.assembly import migrate_all
from earmark_core.service import Resources
from earmark_core.settings import Settings
from tests.similarity.test_index import *  # noqa: F403
from tests.similarity.test_index import Harness


@pytest.fixture
def library(empty_database, store, tmp_path):
    migrate_all(empty_database, ["similarity"])
    return Harness(Resources(Settings(library=tmp_path), empty_database, store, signer=None, peers=None))
