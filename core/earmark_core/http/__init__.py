"""Conventions that every service's REST API follows."""
