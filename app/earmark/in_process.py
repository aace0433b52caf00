"""REST calls between services that share a process. No socket is involved, and no server need be running."""

import asyncio
import threading
from typing import Any

import httpx
from starlette.types import ASGIApp


class InProcessSender:
    """It has an event loop, and so a thread pool, of its own: requests that wait on it can't starve it."""

    def __init__(self, app: ASGIApp) -> None:
        self._client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://earmark", trust_env=False)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="peers", daemon=True).start()

    def __call__(self, method: str, url: str, **request: Any) -> httpx.Response:
        return asyncio.run_coroutine_threadsafe(self._client.request(method, url, **request), self._loop).result()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
