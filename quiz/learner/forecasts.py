"""A student's chance at some questions."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam

from leonardo.core.storage.prepared import Prepared
from leonardo.quiz.learner.model import predict
from leonardo.quiz.learner.situations import SITUATIONS, Standing, situation_of
from leonardo.quiz.learner.traces import Past
from leonardo.quiz.tables import question_version


class Forecast(NamedTuple):
    chance: float
    difficulty: float  # For this class, in logits; 0 is middling.
    past: Past


_situations = Prepared(
    SITUATIONS.where(question_version.c.id.in_(bindparam("versions", expanding=True)))
)


def forecasts(
    db: Connection,
    person_id: int,
    class_id: int,
    standing: Standing,
    version_ids: Collection[int],
    now: datetime,
) -> dict[int, Forecast]:
    """By version id, in one statement."""
    values = {"person_id": person_id, "class_id": class_id, "versions": list(version_ids)}
    found, at = {}, now.timestamp()
    for row in _situations(db, values):
        situation = situation_of(row, standing)
        chance = predict(situation, at)
        found[row.version_id] = Forecast(chance, situation.record.difficulty, situation.past)
    return found
