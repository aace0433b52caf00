"""Talking to a running cluster, and comparing it with one process."""

import json
from contextlib import contextmanager

import httpx
from prometheus_client.parser import text_string_to_metric_families

from deploy.local.processes import start_all, stop_all
from tests.server import Api, eventually

QUERIES = ("speech", "a man talking", "sine wave", "take", "Zebra apple", "silence", "nothing like this")


class ClusterApi(Api):
    def __init__(self, cluster):
        super().__init__(cluster.url, cluster.token)
        self.replicas = cluster.replicas

    def direct(self, replica):
        """Past the proxy."""
        return Api(replica.url, self.token)

    def wait_until_settled(self):
        """Until every replica has been given its share of the partitions."""
        for replicas in self.replicas.values():
            eventually(lambda replicas=replicas: all(metric(each, "earmark_partitions") for each in replicas))


def metric(replica, name, **labels):
    """The sum of the samples with these labels, or None if there are none."""
    families = text_string_to_metric_families(httpx.get(replica.metrics_url, timeout=120, trust_env=False).text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    values = [sample.value for sample in samples if labels.items() <= sample.labels.items()]
    return sum(values) if values else None


def log_of(replica):
    """Every finished line."""
    return [json.loads(line) for line in replica.log.read_text().split("\n")[:-1]]


@contextmanager
def down(*processes):
    stop_all(processes)
    try:
        yield
    finally:
        start_all(processes)


def without_ids(hits):
    return [{name: value for name, value in hit.items() if name != "id"} for hit in hits]


def answers(api):
    """All that search says, but for ids and the order in which files happened to be added."""
    return {
        **{text: without_ids(api.search(text, limit=1000)) for text in QUERIES},
        "everything": sorted(without_ids(api.search(limit=1000)), key=lambda hit: hit["source"]),
        "filtered": without_ids(api.search("speech", min_duration_s=3, origin="folder", class_id="/m/09x0r")),
        "second page": without_ids(api.search("speech", limit=2, offset=2)),
        "facets": api.get("/search/facets"),
    }


def ids_by_title(api):
    return {hit["title"]: hit["id"] for hit in api.search(limit=1000)}
