"""Runs Alembic inside the transaction that `earmark_core.migrating` opened."""

from typing import Any

import sqlalchemy as sa
from alembic import context
from sqlalchemy.ext.compiler import compiles


@compiles(sa.String, "postgresql")
def _sort_by_bytes(kind: sa.String, compiler: Any, **options: Any) -> str:
    """Text columns sort as SQLite's do, whatever the database's locale, so that both break ties alike."""
    is_column = isinstance(options.get("type_expression"), sa.Column) and kind.collation is None
    return str(compiler.visit_string(kind, **options)) + (' COLLATE "C"' if is_column else "")


context.configure(
    connection=context.config.attributes["connection"],
    version_table=context.config.attributes["version_table"],
    transactional_ddl=True,
)
context.run_migrations()
