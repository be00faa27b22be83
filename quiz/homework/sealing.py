"""Keeping an exam's questions out of everything else until it closes."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, select, update

from leonardo.quiz.answers import take_in
from leonardo.quiz.attempts import ATTEMPT_COLUMNS, Attempt, Mode
from leonardo.quiz.homework.assignments import Assignment, State, assignments_of
from leonardo.quiz.homework.tables import assigned_question
from leonardo.quiz.tables import activity, attempt, membership, question_version


def has_sealed_exam(db: Connection, class_id: int, now: datetime) -> bool:
    return bool(_sealed_exams(db, [class_id], now))


def sealed_versions(db: Connection, class_ids: Collection[int], now: datetime) -> set[int]:
    """Every version of the questions in these classes' exams that have yet to close."""
    exams = _sealed_exams(db, class_ids, now)
    if not exams:
        return set()
    questions = select(assigned_question.c.question_id).where(
        assigned_question.c.activity_id.in_(exams)
    )
    versions = select(question_version.c.id).where(question_version.c.question_id.in_(questions))
    return set(db.scalars(versions))


def end_practice_on(db: Connection, exam: Assignment, now: datetime) -> None:
    """End the class's open practice on the exam's bank, whose plans may hold its questions."""
    practice = select(activity.c.id).filter_by(bank_id=exam.bank_id, mode=Mode.PRACTICE)
    members = select(membership.c.person_id).filter_by(class_id=exam.class_id)
    db.execute(
        update(attempt)
        .where(attempt.c.person_id.in_(members), attempt.c.activity_id.in_(practice))
        .where(attempt.c.ended_at.is_(None))
        .values(ended_at=now)
    )


def release_some(db: Connection, assignment_id: int, most: int) -> bool:
    """Let some of a closed exam's attempts count. True if there may be more."""
    held = select(*ATTEMPT_COLUMNS).join_from(attempt, activity).where(attempt.c.is_held)
    rows = db.execute(held.where(activity.c.id == assignment_id).order_by(attempt.c.id).limit(most))
    attempts = [Attempt.of(row) for row in rows]
    for each in attempts:
        take_in(db, each)
    return len(attempts) == most


def _sealed_exams(db: Connection, class_ids: Collection[int], now: datetime) -> list[int]:
    return [a.id for a in assignments_of(db, class_ids, [State.SET]) if a.is_sealed(now)]
