"""How messages get from a service's transaction to the handlers of others."""
