"""Which phrases a listener has heard, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from sqlalchemy import Connection, bindparam, select

from leonardo.core.phrases.sharing import PHRASES
from leonardo.core.phrases.tables import phrase, phrase_heard
from leonardo.core.storage.prepared import Prepared
from leonardo.core.storage.upsert import insert_or_update
from leonardo.core.vocabulary import Subtype


class Shelf(NamedTuple):
    """The phrases that take turns with each other: a class's and the shared, of one kind."""

    class_key: str
    language: str
    subtype: Subtype


class Memory(Protocol):
    def heard(self, shelf: Shelf) -> Mapping[int, int]:
        """For each of its phrases that has been heard, the id and the turn when it last was."""

    def remember(self, shelf: Shelf, phrase_id: int, turn: int) -> None: ...


@dataclass(frozen=True, slots=True)
class PassingMemory:
    """For listeners with no key, who are taken for one and are not stored."""

    _heard: dict[Subtype, dict[int, int]] = field(default_factory=dict)

    def heard(self, shelf: Shelf) -> Mapping[int, int]:
        return self._heard.get(shelf.subtype, {})

    def remember(self, shelf: Shelf, phrase_id: int, turn: int) -> None:
        self._heard.setdefault(shelf.subtype, {})[phrase_id] = turn


_on_shelf = select(phrase.c.id).where(
    PHRASES.is_known,
    phrase.c.language == bindparam("language"),
    phrase.c.subtype == bindparam("subtype"),
)
_heard = Prepared(
    select(phrase_heard.c.phrase_id, phrase_heard.c.turn).where(
        phrase_heard.c.student_key == bindparam("key"), phrase_heard.c.phrase_id.in_(_on_shelf)
    )
)
_remember = insert_or_update(phrase_heard, "turn")


@dataclass(frozen=True, slots=True)
class StoredMemory:
    db: Connection
    student_key: str

    def heard(self, shelf: Shelf) -> Mapping[int, int]:
        return dict(_heard(self.db, {"key": self.student_key, **shelf._asdict()}))

    def remember(self, shelf: Shelf, phrase_id: int, turn: int) -> None:
        _remember(self.db, {"student_key": self.student_key, "phrase_id": phrase_id, "turn": turn})
