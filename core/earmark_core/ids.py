"""Opaque identifiers."""

import secrets
import time


def new_id() -> str:
    """Random, after a timestamp, so that new rows land together in an index."""
    return f"{time.time_ns() // 10**6:011x}{secrets.token_hex(7)[:13]}"
