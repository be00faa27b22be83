"""Which questions a person may practise, as conditions for statements that are built once."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, exists, select

from leonardo.core.storage.prepared import Prepared
from leonardo.quiz.attempts import Mode
from leonardo.quiz.banks import BankState, current_versions, is_current
from leonardo.quiz.homework.assignments import ASSIGNMENTS, Assignment, State
from leonardo.quiz.homework.tables import assigned_question, assignment
from leonardo.quiz.tables import activity, asked, bank, membership, question, question_version

THEIR_CLASSES = select(membership.c.class_id).where(
    membership.c.person_id == bindparam("person_id")
)
_homework = Prepared(
    ASSIGNMENTS.order_by(None)
    .where(activity.c.class_id.in_(THEIR_CLASSES), activity.c.mode == Mode.HOMEWORK)
    .where(assignment.c.state == State.SET)
)
_sealed = select(assigned_question.c.question_id).where(
    assigned_question.c.activity_id.in_(bindparam("exams", expanding=True))
)
_earlier, _bank = question_version.alias("earlier"), bank.alias("its_bank")

# Takes what `seeker` gives.
IS_OPEN = (
    question.c.released
    & is_current
    & exists().where(_bank.c.id == question.c.bank_id, _bank.c.state == BankState.RELEASED)
    & question.c.id.not_in(_sealed)
)
# Takes `attempt_id`.
IS_NEW_TO_THE_QUIZ = question.c.id.not_in(
    select(_earlier.c.question_id)
    .join_from(asked, _earlier, _earlier.c.id == asked.c.version_id)
    .where(asked.c.attempt_id == bindparam("attempt_id"))
)
_successors = (
    select(question_version.c.id)
    .select_from(current_versions.join(_earlier, _earlier.c.question_id == question.c.id))
    .where(_earlier.c.id.in_(bindparam("versions", expanding=True)), IS_OPEN)
    .order_by(question.c.id)
)


def seeker(db: Connection, person_id: int, now: datetime) -> dict[str, Any]:
    """The values that the conditions take: among them, the person's exams that are yet to close."""
    values = {"person_id": person_id, "now": now}
    exams = [row.id for row in _homework(db, values) if Assignment(*row).is_sealed(now)]
    return {**values, "exams": exams}


def still_open(
    db: Connection, person_id: int, version_ids: Sequence[int], now: datetime
) -> list[int]:
    """The current versions of those of these questions that the person may practise now."""
    return list(db.scalars(_successors, {**seeker(db, person_id, now), "versions": version_ids}))
