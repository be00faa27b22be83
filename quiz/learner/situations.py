"""Reading all that bears on a student's chance at some questions."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Text, bindparam, case, cast, select

from leonardo.core.storage.columns import AnyRow
from leonardo.core.storage.prepared import Prepared
from leonardo.quiz.learner import tables
from leonardo.quiz.learner.calibration import Calibration
from leonardo.quiz.learner.model import Situation
from leonardo.quiz.learner.topics import QUESTION_TOPIC_KEY
from leonardo.quiz.learner.traces import (
    NEW_TOPIC,
    NO_TRACE,
    Estimate,
    Past,
    Record,
    Trace,
    level_of,
)
from leonardo.quiz.tables import question, question_version

_record, _topic, _calibration = tables.record.c, tables.topic.c, tables.calibration.c
_class_id = bindparam("class_id", type_=_record.class_id.type)


def _own_trace(scope: str, subject: Any) -> Any:
    trace = tables.trace.c
    return (
        select(trace.trace)
        .where(trace.person_id == bindparam("person_id"), trace.class_id == _class_id)
        .where(trace.scope == scope, trace.subject == subject)
        .scalar_subquery()
    )


class Standing(NamedTuple):
    """What bears alike on every question."""

    overall: Trace
    weights: Sequence[float]

    @classmethod
    def of(cls, row: AnyRow) -> Self:
        return cls(row.overall or NO_TRACE, row.weights or Calibration().weights)


# These two take `person_id` and `class_id`. The second wants a condition on the versions.
STANDING = (
    _own_trace("overall", "").label("overall"),
    select(_calibration.weights)
    .where(_calibration.class_id == _class_id)
    .scalar_subquery()
    .label("weights"),
)
SITUATIONS = (
    select(
        _own_trace("topic", QUESTION_TOPIC_KEY),
        _own_trace("question", cast(question.c.id, Text)),
        *(_record[name] for name in Record._fields),
        _topic.difficulty.label("topic_difficulty"),
        _topic.precision.label("topic_precision"),
        # The teacher's level counts only until the class's first answer.
        case((_record.answers.is_(None), question_version.c.content)).label("unanswered"),
        question_version.c.id.label("version_id"),
        question_version.c.question_id,
        question.c.bank_id,
        QUESTION_TOPIC_KEY.label("topic"),
    )
    .join_from(question_version, question)
    .outerjoin(
        tables.record, (_record.class_id == _class_id) & (_record.question_id == question.c.id)
    )
    .outerjoin(tables.topic, (_topic.class_id == _class_id) & (_topic.topic == QUESTION_TOPIC_KEY))
)


_standing = Prepared(select(*STANDING))


def standing_of(db: Connection, person_id: int, class_id: int) -> Standing:
    return Standing.of(_standing(db, {"person_id": person_id, "class_id": class_id}).one())


def situation_of(row: AnyRow, standing: Standing) -> Situation:
    return Situation(
        Past(standing.overall, row[0] or NO_TRACE, row[1] or NO_TRACE),
        Record.at_level(row.unanswered.level) if row.unanswered else Record._make(row[2:6]),
        Estimate(row.topic_difficulty, row.topic_precision) if row.topic_precision else NEW_TOPIC,
        standing.weights,
    )


def question_level(row: AnyRow) -> int:
    """From 1 to 5 for this class; the teacher's, which may be 0, until someone answers it."""
    if row.unanswered:
        return int(row.unanswered.level)
    return level_of(row.difficulty + (row.topic_difficulty or 0.0))
