"""A student's chance at some questions."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam

from leonardo.core.storage.prepared import Prepared
from leonardo.quiz.learner.model import predict
from leonardo.quiz.learner.situations import SITUATIONS, question_level, situation_of
from leonardo.quiz.learner.topics import topic_of
from leonardo.quiz.learner.traces import Trace
from leonardo.quiz.questions import Topic
from leonardo.quiz.tables import question_version


class Forecast(NamedTuple):
    chance: float
    question_id: int
    topic: Topic
    difficulty: float  # For this class, in logits; 0 is middling.
    level: int
    trace: Trace  # The student's past at this question.


_situations = Prepared(
    SITUATIONS.where(question_version.c.id.in_(bindparam("versions", expanding=True)))
)


def forecasts(
    db: Connection, person_id: int, class_id: int, version_ids: Collection[int], now: datetime
) -> dict[int, Forecast]:
    """By version id, in one statement."""
    values = {"person_id": person_id, "class_id": class_id, "versions": list(version_ids)}
    found = {}
    for row in _situations(db, values):
        situation = situation_of(row)
        found[row.version_id] = Forecast(
            predict(situation, now.timestamp()),
            row.question_id,
            topic_of(row.topic),
            situation.record.difficulty,
            question_level(row),
            situation.past.question,
        )
    return found
