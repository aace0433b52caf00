"""The deployments of a cluster, and their tables."""

from collections.abc import Sequence
from contextlib import closing

from sqlalchemy.exc import DBAPIError

from earmark.assembly import SERVICE_NAMES, migrate_all
from earmark.settings import read_settings
from earmark_core.cluster_settings import DatabaseSettings
from earmark_core.database import Database
from earmark_core.errors import EarmarkError, NotFoundError

WEB = "web"
DEPLOYMENT_NAMES = (*SERVICE_NAMES, WEB)


def services_among(deployment_names: Sequence[str]) -> list[str]:
    """The web app has only the tables that every database has, and no routes of a service."""
    if unknown := [name for name in deployment_names if name not in DEPLOYMENT_NAMES]:
        raise NotFoundError(f"There is no service named {unknown[0]}. Choose from: {', '.join(DEPLOYMENT_NAMES)}.")
    return [name for name in deployment_names if name != WEB]


def migrate_database(deployment_names: Sequence[str] | None) -> None:
    service_names = services_among(deployment_names or DEPLOYMENT_NAMES)
    with closing(Database(read_settings(DatabaseSettings).database_url.get_secret_value())) as database:
        try:
            migrate_all(database, service_names, accept_newer=True)
        except DBAPIError as error:
            raise EarmarkError(f"The database can't be migrated: {error.orig}") from error
