"""How much audio a cluster analyses per CPU-second beside one process, and how two recognizers share the work."""

import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.report import Figure, report
from benchmarks.scoring_sets import esc50, reserved_music
from deploy.local.cluster import Cluster
from deploy.local.infrastructure import Infrastructure, running_infrastructure
from tests.cluster.running import ClusterApi, metric
from tests.server import Api, Server

WARM_UP_FILES = 20
CLIP_COUNT = 800
IDLE_S = 20
POLL_S = 1.0


def cpu_s(pids: Iterable[int | None]) -> float:
    """With their children, living or ended."""
    total_s = 0.0
    for parent in map(psutil.Process, pids):
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total_s += sum(process.cpu_times()[:4])
    return total_s


def add(api: Api, files: Sequence[Path]) -> float:
    """Returns the seconds of audio that were added."""
    before_s = api.get("/library")["duration_s"]
    job = api.call("POST", "/jobs", json={"paths": [str(path) for path in files]})
    while job["state"] != "done":
        time.sleep(POLL_S)
        job = api.get(f"/jobs/{job['id']}")
    if job["added"] != len(files):
        raise SystemExit(f"Not every file was added: {job}")
    return api.get("/library")["duration_s"] - before_s


def speeds(api: Api, files: Sequence[Path], *pid_sets: Sequence[int | None]) -> list[float]:
    """Seconds of audio per CPU-second of each set of processes."""
    before_s = [cpu_s(pids) for pids in pid_sets]
    audio_s = add(api, files)
    return [audio_s / (cpu_s(pids) - start_s) for pids, start_s in zip(pid_sets, before_s, strict=True)]


def compare(single: Server, cluster: Cluster, infrastructure: Infrastructure) -> list[Figure]:
    api = ClusterApi(cluster)
    api.wait_until_settled()
    replicas = [replica for each in cluster.replicas.values() for replica in each]
    services = [replica.pid for replica in replicas]
    everything = [process.pid for process in (*cluster.processes, *infrastructure.processes)]
    clips = [clip.path for reserved in (True, False) for clip in esc50(reserved=reserved)]
    for each in (single, api):
        add(each, clips[:WARM_UP_FILES])

    figures = []
    sets = {
        "FLAC clips of 5 s": clips[WARM_UP_FILES:][:CLIP_COUNT],
        "Opus excerpts of 20 s": [c.path for c in reserved_music()],
    }
    for name, files in sets.items():
        [alone] = speeds(single, files, [single.process.pid])
        of_services, of_everything = speeds(api, files, services, everything)
        figures += [
            Figure(f"{len(files):,} {name}: audio seconds per CPU-second", of_services, alone),
            Figure("  as a share of one process's", of_services / alone, at_least=0.7),
            Figure("  counting Kafka, PostgreSQL, S3 and the proxy too", of_everything / alone),
        ]
    runs = [
        metric(replica, "earmark_messages_handled_total", group="recognizer.analyse")
        for replica in cluster.replicas["recognizer"]
    ]
    figures.append(
        Figure("Share of the runs on the less busy of two recognizers", min(runs) / sum(runs), at_least=0.45)
    )

    before_s = cpu_s(services)
    time.sleep(IDLE_S)
    idle_share = (cpu_s(services) - before_s) / IDLE_S / len(services)
    return [*figures, Figure("An idle replica: per cent of a core", 100 * idle_share)]


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, running_infrastructure(Path(scratch, "cluster")) as infrastructure:
        no_encoder = {"text_encoder_folder": Path(scratch, "none"), "download_text_encoder": "false"}
        single = Server(Path(scratch, "single"), **no_encoder)
        try:
            with Cluster(infrastructure, replica_counts={"recognizer": 2}, **no_encoder) as cluster:
                figures = compare(single, cluster, infrastructure)
        finally:
            single.stop()
    return report("A cluster beside one process", figures, "One process")


if __name__ == "__main__":
    sys.exit(main())
