"""Which phrases a listener has heard, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from sqlalchemy import Connection, bindparam, select

from leonardo.core.phrases.tables import phrase, phrase_heard
from leonardo.core.storage.prepared import Prepared
from leonardo.core.storage.upsert import insert_or_update
from leonardo.core.vocabulary import Subtype


class Memory(Protocol):
    def heard(self, subtype: Subtype) -> Mapping[int, int]:
        """For each phrase heard under this subtype, its id and the turn when it last was."""

    def remember(self, subtype: Subtype, phrase_id: int, turn: int) -> None: ...


@dataclass(frozen=True, slots=True)
class PassingMemory:
    """For listeners with no key, who are taken for one and are not stored."""

    _heard: dict[Subtype, dict[int, int]] = field(default_factory=dict)

    def heard(self, subtype: Subtype) -> Mapping[int, int]:
        return self._heard.get(subtype, {})

    def remember(self, subtype: Subtype, phrase_id: int, turn: int) -> None:
        self._heard.setdefault(subtype, {})[phrase_id] = turn


_heard = Prepared(
    select(phrase_heard.c.phrase_id, phrase_heard.c.turn)
    .join(phrase)
    .where(phrase_heard.c.student_key == bindparam("key"), phrase.c.subtype == bindparam("subtype"))
)
_remember = insert_or_update(phrase_heard, "turn")


@dataclass(frozen=True, slots=True)
class StoredMemory:
    db: Connection
    student_key: str

    def heard(self, subtype: Subtype) -> Mapping[int, int]:
        return dict(_heard(self.db, {"key": self.student_key, "subtype": subtype}))

    def remember(self, subtype: Subtype, phrase_id: int, turn: int) -> None:
        _remember(self.db, {"student_key": self.student_key, "phrase_id": phrase_id, "turn": turn})
