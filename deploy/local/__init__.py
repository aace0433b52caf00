"""A whole cluster on loopback, without containers."""
