"""How a service asks another: over REST, whether that one is across a network or in the same process."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from earmark_core.tokens import Signer

if TYPE_CHECKING:
    import httpx

TOKEN_LIFETIME_S = 300


class Peers:
    def __init__(self, signer: Signer, sender_to: Callable[[str], Callable[..., httpx.Response]]) -> None:
        """`sender_to` gives, for a service's name, a function like `httpx.Client.request`."""
        self._signer = signer
        self._sender_to = sender_to

    def ask(self, service: str, method: str, route: str, **request: Any) -> httpx.Response:
        """`route` follows `/api/v1`. Raises the service's own error, or UnavailableError if it is down."""
        from earmark_core.rest import call

        headers = {"authorization": f"Bearer {self._signer.sign_service(TOKEN_LIFETIME_S)}"}
        return call(self._sender_to(service), f"The {service} service", method, route, headers=headers, **request)
