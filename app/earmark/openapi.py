"""Prints the OpenAPI document, from which the web app's client is generated."""

import json

from earmark.assembly import SERVICE_NAMES
from earmark_core.http.application import create_application

if __name__ == "__main__":
    print(json.dumps(create_application(SERVICE_NAMES).openapi(), indent=2))
