"""Serves the built React app beside the API."""

from pathlib import Path

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

WEB_FOLDER = Path(__file__).parent / "web"


class WebApp(StaticFiles):
    """Each view has a URL of its own, and they all load the one page."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        parts = Path(path).parts
        if parts == ("api", "docs"):
            path = "api-docs.html"
        elif parts[:1] == ("api",):
            raise HTTPException(404, "There is no such route, or it takes another method. See /api/docs.")
        elif parts[:1] != ("assets",) and path not in self._top_files():
            path = "index.html"
        response = await super().get_response(path, scope)
        # The names of assets hold a hash of their content.
        response.headers["cache-control"] = "max-age=31536000, immutable" if parts[:1] == ("assets",) else "no-cache"
        return response

    def _top_files(self) -> set[str]:
        return {path.name for path in WEB_FOLDER.glob("*.*")}


def mount_web_app(app: FastAPI) -> None:
    if WEB_FOLDER.is_dir():
        app.mount("/", GZipMiddleware(WebApp(directory=WEB_FOLDER), compresslevel=1))
