"""INSERT … ON CONFLICT, which both databases speak but SQLAlchemy builds apart."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Insert, Table

from leonardo.core.storage.prepared import Prepared, Rows, Values


class Upsert:
    """A statement built once for the database in use, from its own `insert`."""

    def __init__(self, build: Callable[[Any], Insert]) -> None:
        self._build = build
        self._prepared: dict[str, Prepared] = {}

    def __call__(self, db: Connection, values: Values | Sequence[Values]) -> Rows:
        name = db.dialect.name
        if name not in self._prepared:
            dialect = import_module(f"sqlalchemy.dialects.{name}")
            self._prepared[name] = Prepared(self._build(dialect.insert))
        prepared = self._prepared[name]
        return prepared(db, values) if isinstance(values, dict) else prepared.for_each(db, values)


def insert_or_ignore(table: Table) -> Upsert:
    return Upsert(lambda insert: insert(table).on_conflict_do_nothing())


def insert_or_update(table: Table, *columns: str) -> Upsert:
    """Insert a row, or set these columns in the row that has its primary key."""

    def build(insert: Any) -> Any:
        new = insert(table)
        changes = {column: new.excluded[column] for column in columns}
        return new.on_conflict_do_update(index_elements=table.primary_key, set_=changes)

    return Upsert(build)
