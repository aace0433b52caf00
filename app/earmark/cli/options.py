"""Options that every command shares, and the library that they lead to."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.opening import connect, open_library

if TYPE_CHECKING:
    from earmark.library import Library

LibraryFolder = Annotated[
    Path | None,
    typer.Option("--library", envvar="EARMARK_LIBRARY", help="The library's folder; by default, your data folder."),
]
ServerUrl = Annotated[
    str | None, typer.Option("--server", envvar="EARMARK_SERVER", help="Use the server at this URL instead.")
]
Token = Annotated[str | None, typer.Option("--token", envvar="EARMARK_TOKEN", help="A bearer token for --server.")]
AsJson = Annotated[bool, typer.Option("--json", envvar="EARMARK_JSON", help="Print one JSON object a line.")]


def pass_on(library: Path | None, server: str | None, token: str | None, as_json: bool) -> None:
    """Options given before a command reach it through the variables that its own options read."""
    for name, value in {"LIBRARY": library, "SERVER": server, "TOKEN": token, "JSON": as_json}.items():
        if value:
            os.environ[f"EARMARK_{name}"] = str(value)


def reach(library: Path | None, server: str | None, token: str | None, *, read_only: bool = False) -> Library:
    return connect(server, token or "") if server else open_library(library, read_only=read_only)
