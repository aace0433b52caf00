"""Brings each owner's tables up to date. Core and every service have a line of Alembic revisions of their own."""

from importlib.resources import files
from pathlib import Path

import sqlalchemy as sa

from earmark_core.database import Database
from earmark_core.errors import ConflictError


def migrate(database: Database, package: str, *, accept_newer: bool = False) -> None:
    """Apply the revisions in `package`'s `migrations` folder, each named `NNNN_what.py`, in one transaction.

    A cluster is upgraded a replica at a time, so its older replicas must `accept_newer` tables.
    """
    folder = Path(str(files(package) / "migrations"))
    revisions = sorted(path.name[:4] for path in folder.glob("[0-9]*.py"))
    version_table = f"{package.removeprefix('earmark_')}_version"
    with database.read() as connection:
        applied = _applied_revision(connection, version_table)
    if applied == revisions[-1] or (accept_newer and applied and applied > revisions[-1]):
        return
    if applied is not None and applied not in revisions:
        raise ConflictError("This library was written by a newer version of Earmark. Upgrade Earmark to open it.")

    # Alembic takes longer to import than most commands take to run.
    from alembic import command
    from alembic.config import Config

    with database.write(["migration"]) as connection:
        config = Config(attributes={"connection": connection, "version_table": version_table})
        config.set_main_option("script_location", "earmark_core:alembic_environment")
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(folder).replace("%", "%%"))
        command.upgrade(config, "head")


def _applied_revision(connection: sa.Connection, version_table: str) -> str | None:
    if not sa.inspect(connection).has_table(version_table):
        return None
    return connection.scalar(sa.select(sa.column("version_num", sa.String)).select_from(sa.table(version_table)))
