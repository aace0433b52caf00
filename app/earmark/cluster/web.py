"""The deployment that serves the web app, signing in, and the OpenAPI document of all services."""

from functools import cache
from typing import Any

from fastapi import FastAPI

from earmark.assembly import SERVICE_NAMES
from earmark.web_app import mount_web_app
from earmark_core.http import session
from earmark_core.http.application import create_application
from earmark_core.rest import API_PREFIX


def add_web_routes(app: FastAPI) -> None:
    """These come last, since the app's page answers any path."""
    app.include_router(session.router, prefix=API_PREFIX)
    app.openapi = _whole_document  # type: ignore[method-assign]
    mount_web_app(app)


@cache
def _whole_document() -> dict[str, Any]:
    """Made at the first request, since it imports every service."""
    return create_application(SERVICE_NAMES).openapi()
