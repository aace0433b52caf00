"""nginx with the ingress's routes."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from deploy.ingress import PREFIXES
from deploy.local.processes import HOST, PROGRAMS, Process, is_listening
from earmark.cluster.preparing import WEB

CONFIGURATION = """
daemon off;
{user}
pid nginx.pid;
# Neither log may hold a request's line, since a sign-in link holds a token.
error_log stderr crit;
events {{}}
http {{
    access_log off;
    {scratch_folders}
    # The services bound uploads themselves, and decode only as much audio as a listener takes.
    client_max_body_size 0;
    proxy_request_buffering off;
    proxy_buffering off;
    proxy_read_timeout 1h;
    proxy_connect_timeout 3s;
    proxy_http_version 1.1;
    proxy_set_header Connection "";
    proxy_set_header Host $http_host;
    proxy_set_header X-Forwarded-Proto $scheme;
    {upstreams}
    server {{
        listen {host}:{port};
        {locations}
        location / {{ proxy_pass http://{web}; }}
    }}
}}
"""


def proxy(folder: Path, log: Path, port: int, ports_by_deployment: Mapping[str, Sequence[int]]) -> Process:
    folder.mkdir(exist_ok=True)
    # A replica that refuses a connection is passed over for that request alone. Idle connections close before
    # uvicorn's 5 s, so that none is reused just as it closes.
    upstreams = (
        f"upstream {name} {{ {''.join(f'server {HOST}:{each} max_fails=0; ' for each in ports)}"
        "keepalive 16; keepalive_timeout 2s; }"
        for name, ports in ports_by_deployment.items()
    )
    locations = (
        f"location {match} {{ proxy_pass http://{name}; }}"
        for prefix, name in PREFIXES.items()
        for match in (f"= {prefix}", f"{prefix}/")
    )
    kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    text = CONFIGURATION.format(
        user="user root;" if os.geteuid() == 0 else "",
        scratch_folders=" ".join(f"{kind}_temp_path scratch;" for kind in kinds),
        upstreams="\n    ".join(upstreams),
        locations="\n        ".join(locations),
        host=HOST,
        port=port,
        web=WEB,
    )
    (folder / "nginx.conf").write_text(text)
    command = [PROGRAMS / "servers/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    return Process(command, log, lambda: is_listening(port))
