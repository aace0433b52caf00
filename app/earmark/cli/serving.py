"""Commands that give access to a library."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from earmark.cli.options import AsJson, LibraryFolder, ServerUrl, Token, reach
from earmark.cli.output import print_json
from earmark_core.roles import Role


def serve(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files and folders to add once it has started.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8440,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    browser: Annotated[bool | None, typer.Option(help="Open the app. By default, when run in a terminal.")] = None,
    library: LibraryFolder = None,
) -> None:
    """Run the web app, the REST API and all workers."""
    import threading
    import webbrowser

    from earmark import serving
    from earmark.settings import load_settings

    def announce(link: str) -> None:
        print(f"Earmark is running. Sign in as the owner with this link; Ctrl+C stops it.\n\n{link}\n", flush=True)
        if sys.stdout.isatty() if browser is None else browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    serving.serve(load_settings(library), host, port, paths or [], announce)


def token(
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What its holder may do.")] = Role.VISITOR,
    name: Annotated[str, typer.Option(help="Whose it is, for the list in the app's settings.")] = "",
    library: LibraryFolder = None,
    server: ServerUrl = None,
    token: Token = None,
    as_json: AsJson = False,
) -> None:
    """Print a new bearer token."""
    with reach(library, server, token, read_only=True) as opened:
        issued = opened.issue_token(role, name)
    print_json(json.dumps({"token": issued, "role": role}) if as_json else issued)
