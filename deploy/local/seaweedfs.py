"""SeaweedFS as an S3 server with one key."""

import json
from pathlib import Path

from deploy.local.processes import HOST, PROGRAMS, Process, free_port
from earmark_core.cluster_settings import S3Settings
from earmark_core.errors import UnavailableError
from earmark_core.s3_storage import S3Store

KEY_ID = "earmark"
PARTS = ("master", "volume", "filer", "s3")


class SeaweedFs:
    def __init__(self, folder: Path, log: Path, password: str) -> None:
        (folder / "data").mkdir(parents=True, exist_ok=True)
        ports = {name: free_port() for part in PARTS for name in (f"{part}.port", f"{part}.port.grpc")}
        self.settings = {
            "s3_url": "s3://earmark",
            "s3_endpoint": f"http://{HOST}:{ports['s3.port']}",
            "s3_region": "local",
            "s3_access_key_id": KEY_ID,
            "s3_secret_access_key": password,
        }
        owner = {"name": KEY_ID, "credentials": [{"accessKey": KEY_ID, "secretKey": password}], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [owner]}))
        # Without these, the servers behind the S3 gateway would give the files to anyone on the machine.
        signed = ("signing", "signing.read", "filer_signing", "filer_signing.read")
        (folder / "security.toml").write_text("".join(f'[jwt.{name}]\nkey = "{password}"\n' for name in signed))
        flags = ports | {
            "dir": "data",
            "ip": HOST,
            "ip.bind": HOST,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 1000,
            "volume.minFreeSpace": "100MiB",
            "volume.preStopSeconds": 0,
            "filer.localSocket": "filer.socket",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.localSocket": "s3.socket",
            "s3.port.iceberg": 0,
        }
        command = [PROGRAMS / "servers/bin/weed", "server", *(f"-{name}={value}" for name, value in flags.items())]
        self.process = Process(command, log, self._stores, cwd=folder)

    def _stores(self) -> bool:
        """Its first write also makes the bucket."""
        try:
            S3Store(S3Settings.model_validate(self.settings)).put("ready", b"ready" * 1000)
        except UnavailableError:
            return False
        return True
