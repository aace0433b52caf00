"""What a cluster needs that can be checked without one."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from deploy.ingress import PREFIXES, deployment_for
from earmark.assembly import SERVICE_NAMES, open_folder
from earmark.cluster.preparing import WEB
from earmark.settings import load_settings, read_settings
from earmark_core.cluster_settings import ClusterSettings
from earmark_core.errors import EarmarkError
from earmark_core.http.application import create_application
from earmark_core.messages import MESSAGE_TYPES, Message
from earmark_core.revocation import follow_revocations
from earmark_core.settings import Settings
from tests.server import environment

DOCS = Path(__file__).parents[2] / "docs"
SETTINGS = {
    "secret": "s" * 32,
    "database_url": "postgres://127.0.0.1/earmark",
    "kafka_servers": "127.0.0.1:9092",
    "s3_url": "s3://earmark",
    "peer_url": "http://{service}:8440",
}


def test_the_ingress_sends_each_route_to_its_service():
    shared = {*create_application([]).openapi()["paths"], "/api/v1/session", "/api/v1/signin"}
    used = set()
    for name in SERVICE_NAMES:
        for path in create_application([name]).openapi()["paths"]:
            is_its_own = path not in shared or "{name}" in path
            assert deployment_for(path.replace("services/{name}", f"services/{name}")) == (name if is_its_own else WEB)
            used.add("/".join(path.split("/")[:4]))
    assert {prefix for prefix in PREFIXES if "/services/" not in prefix} <= used


def test_the_messages_page_lists_every_topic_with_its_fields_and_consumers(tmp_path):
    consumers = {topic: set() for topic in MESSAGE_TYPES}
    with open_folder(load_settings(tmp_path)) as services:
        subscriptions = [each for name in SERVICE_NAMES for each in services.named(name).subscriptions()]
        for subscription in [*subscriptions, follow_revocations(services.resources.database, "*")]:
            for topic in subscription.topics:
                consumers[topic].add(subscription.group)
    rows = re.findall(r"^\| `(\S+\.v\d+)` \|(.*)\|$", (DOCS / "messages.md").read_text(), re.MULTILINE)
    assert [topic for topic, _ in rows] == list(MESSAGE_TYPES)
    for topic, row in rows:
        kind = MESSAGE_TYPES[topic]
        key, _, groups, fields, _ = (set(re.findall(r"`(.+?)`", cell)) for cell in row.split("|"))
        assert (groups, fields) == (consumers[topic], set(kind.model_fields)), topic
        assert key <= fields and bool(key) == (kind.key is not Message.key), topic  # noqa: PT018


def test_the_cluster_page_lists_every_setting_of_a_cluster():
    page = (DOCS / "cluster.md").read_text()
    own = ClusterSettings.model_fields.keys() - Settings.model_fields.keys()
    assert [name for name in own if f"`EARMARK_{name.upper()}`" not in page] == []


def test_a_peer_is_found_by_template_unless_it_is_named():
    settings = read_settings(ClusterSettings, **SETTINGS, peer_urls={"search": "http://127.0.0.1:1"})
    assert (settings.url_of("crawler"), settings.url_of("search")) == ("http://crawler:8440", "http://127.0.0.1:1")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"secret": None}, "SECRET"),
        ({"database_url": "mysql://user:hunter2@127.0.0.1/earmark"}, "DATABASE_URL"),
        ({"kafka_password": "hunter2"}, "KAFKA_PASSWORD"),
        ({"kafka_sasl_mechanism": "PLAIN"}, "KAFKA_USERNAME"),
        ({"kafka_ca_file": os.devnull}, "KAFKA_CA_FILE"),
        ({"s3_url": "earmark"}, "S3_URL"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(change, named):
    with pytest.raises(EarmarkError, match=f"^EARMARK_{named}: ") as refusal:
        read_settings(ClusterSettings, **SETTINGS | change)
    assert "hunter2" not in str(refusal.value)


def test_one_process_imports_nothing_of_the_cluster_extra(tmp_path):
    script = """
import sys, earmark, earmark.cli, earmark.serving
with earmark.open_library() as library:
    library.add(sys.argv[1])
print(*{"aiokafka", "obstore", "psycopg", "prometheus_client"} & set(sys.modules))
"""
    (tmp_path / "empty").mkdir()
    command = [sys.executable, "-c", script, tmp_path / "empty"]
    assert subprocess.check_output(command, env=environment(tmp_path / "library"), text=True) == "\n"
