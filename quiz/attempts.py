"""One student's way through an activity, from its start to its end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from random import Random
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, bindparam, func, insert, select, update

from leonardo.core.storage.columns import AnyRow
from leonardo.core.storage.prepared import Prepared
from leonardo.quiz import tables
from leonardo.quiz.banks import Bank
from leonardo.quiz.settings import ActivitySettings

TO_BE_PICKED = 0  # In a plan, a question that is chosen only when its turn comes.


class Mode(StrEnum):
    PRACTICE = "practice"
    HOMEWORK = "homework"
    LIVE = "live"


@dataclass(frozen=True, slots=True)
class Attempt:
    id: int
    person_id: int
    class_id: int
    bank_id: int
    settings: ActivitySettings
    plan: tuple[int, ...]
    seed: int
    started_at: datetime
    ended_at: datetime | None
    activity_id: int
    mode: str = Mode.PRACTICE
    is_aside: bool = False
    is_held: bool = False
    time_percent: int = 100

    @classmethod
    def of(cls, row: AnyRow) -> Self:
        """From a row that starts with ATTEMPT_COLUMNS."""
        return cls(*row[: len(ATTEMPT_COLUMNS)])

    @property
    def is_open(self) -> bool:
        return self.ended_at is None


class Score(NamedTuple):
    credit: float
    answered: int
    missed: tuple[int, ...]  # The versions that earned less than full marks.


_attempt, _activity = tables.attempt.c, tables.activity.c
ATTEMPT_COLUMNS = (
    *(_attempt.id, _attempt.person_id, _activity.class_id, _activity.bank_id, _activity.settings),
    *(_attempt.plan, _attempt.seed, _attempt.started_at, _attempt.ended_at),
    *(_attempt.activity_id, _activity.mode, _attempt.is_aside, _attempt.is_held),
    _attempt.time_percent,
)
_own_attempts = (
    select(*ATTEMPT_COLUMNS)
    .join_from(tables.attempt, tables.activity)
    .where(_attempt.person_id == bindparam("person_id"))
)
_newest_first = _own_attempts.order_by(_attempt.id.desc()).limit(1)
_own = Prepared(_own_attempts.where(_attempt.id == bindparam("attempt_id")))
_latest = Prepared(_newest_first)
_open = Prepared(_newest_first.where(_attempt.ended_at.is_(None), ~_attempt.is_aside))
_add_activity = Prepared(insert(tables.activity).returning(_activity.id))
_add_attempt = Prepared(insert(tables.attempt).returning(_attempt.id))
_change = Prepared(update(tables.attempt).where(_attempt.id == bindparam("attempt_id")))
_marks = (
    select(tables.asked.c.version_id, tables.answer.c.credit)
    .join_from(tables.answer, tables.asked)
    .where(tables.asked.c.attempt_id == bindparam("attempt_id"))
)
_marks_in_order = Prepared(_marks.order_by(tables.asked.c.position))
_last_answered_at = Prepared(_marks.with_only_columns(func.max(tables.answer.c.answered_at)))


def add_activity(
    db: Connection,
    class_id: int,
    bank_id: int,
    mode: Mode,
    settings: ActivitySettings,
    now: datetime,
) -> int:
    row = {"class_id": class_id, "bank_id": bank_id, "mode": mode, "settings": settings}
    activity_id: int = _add_activity(db, {**row, "created_at": now}).scalar_one()
    return activity_id


def start_attempt(
    db: Connection,
    activity_id: int,
    person_id: int,
    plan: Sequence[int],
    random: Random,
    now: datetime,
    **columns: Any,
) -> Attempt:
    row = {
        "activity_id": activity_id,
        "person_id": person_id,
        "plan": tuple(plan),
        "seed": random.getrandbits(63),
        "started_at": now,
    }
    attempt_id = _add_attempt(db, row | columns).scalar_one()
    return Attempt.of(_own(db, {"person_id": person_id, "attempt_id": attempt_id}).one())


def start_practice(
    db: Connection,
    *,
    person_id: int,
    class_id: int,
    bank: Bank,
    settings: ActivitySettings,
    plan: Sequence[int],
    random: Random,
    now: datetime,
) -> Attempt:
    activity_id = add_activity(db, class_id, bank.id, Mode.PRACTICE, settings, now)
    return start_attempt(db, activity_id, person_id, plan, random, now)


def attempts_at(db: Connection, activity_id: int, person_id: int) -> list[Attempt]:
    query = _own_attempts.where(_attempt.activity_id == activity_id).order_by(_attempt.id)
    return [Attempt.of(row) for row in db.execute(query, {"person_id": person_id})]


def own_attempt(db: Connection, person_id: int, attempt_id: int) -> Attempt | None:
    row = _own(db, {"person_id": person_id, "attempt_id": attempt_id}).first()
    return Attempt.of(row) if row else None


def latest_attempt(db: Connection, person_id: int) -> Attempt | None:
    row = _latest(db, {"person_id": person_id}).first()
    return Attempt.of(row) if row else None


def open_attempt(db: Connection, person_id: int) -> Attempt | None:
    """The quiz under way, which what they type is about. They have one at most."""
    row = _open(db, {"person_id": person_id}).first()
    return Attempt.of(row) if row else None


def change_attempt(db: Connection, attempt: Attempt, **changes: Any) -> Attempt:
    _change(db, {"attempt_id": attempt.id, **changes})
    return replace(attempt, **changes)


def end_attempt(db: Connection, attempt: Attempt, now: datetime) -> None:
    change_attempt(db, attempt, ended_at=now)


def last_active(db: Connection, attempt: Attempt) -> datetime:
    return _last_answered_at(db, {"attempt_id": attempt.id}).scalar() or attempt.started_at


def score_of(db: Connection, attempt: Attempt) -> Score:
    rows = _marks_in_order(db, {"attempt_id": attempt.id})
    missed = tuple(row.version_id for row in rows if row.credit < 1)
    return Score(sum(row.credit for row in rows), len(rows), missed)
