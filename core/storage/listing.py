"""Rows that every answer reads, and that seldom change."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, func

from leonardo.core.storage.prepared import Prepared, Values

T = TypeVar("T")

_MOST_KEPT = 256
_BETWEEN = "\x1f"  # No stored text has it.


class Listing(Generic[T]):
    """What `build` makes of a query's rows, which come in no order and have no NULL.

    The database writes them out as one text, which costs far less to fetch than they do. They are
    fetched only when that text is new, so no change can be missed, whichever process made it.
    """

    def __init__(
        self, query: Select[*tuple[Any, ...]], build: Callable[[Sequence[Any]], T]
    ) -> None:
        first, *others = (cast(column, Text) for column in query.selected_columns)
        row: ColumnElement[str] = first
        for other in others:
            row = row + _BETWEEN + other
        as_text = query.with_only_columns(func.aggregate_strings(row, _BETWEEN))
        self._text = Prepared(as_text)
        self._text_and_rows = query.add_columns(as_text.correlate(None).scalar_subquery())
        self._build = build
        self._built: dict[str | None, T] = {}

    def __call__(self, db: Connection, values: Values) -> T:
        try:
            return self._built[self._text(db, values).scalar()]
        except KeyError:
            rows = db.execute(self._text_and_rows, values).all()  # Together, so that they agree.
        if len(self._built) >= _MOST_KEPT:
            self._built.clear()
        built = self._built[rows[0][-1] if rows else None] = self._build([r[:-1] for r in rows])
        return built
