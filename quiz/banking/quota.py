"""How much one person may keep in private banks."""

from collections.abc import Mapping

from sqlalchemy import Connection, func, select

from leonardo.core.errors import InputError
from leonardo.quiz.banks import KEPT
from leonardo.quiz.tables import bank, picture, question

MOST_BANKS = 10
MOST_QUESTIONS = 2000
MOST_PICTURE_MEGABYTES = 10


class OverQuota(InputError):
    """It would take someone's private banks past a limit."""


def check_quota(
    db: Connection, class_id: int, *, banks: int, questions: int, pictures: Mapping[str, int]
) -> None:
    """Raise OverQuota unless there is room for this much more. Pictures are sizes, by digest."""
    own = select(bank.c.id).where(bank.c.class_id == class_id, bank.c.state.in_(KEPT))
    kept = db.scalars(own).all()
    held = select(func.count(question.c.version)).where(question.c.bank_id.in_(kept))
    if len(kept) + banks > MOST_BANKS:
        raise OverQuota
    check_totals(
        db.execute(held).scalar_one() + questions, {**picture_sizes(db, *kept), **pictures}
    )


def check_totals(questions: int, pictures: Mapping[str, int]) -> None:
    """Raise OverQuota if this much would not fit even with nothing else."""
    if questions > MOST_QUESTIONS or sum(pictures.values()) > MOST_PICTURE_MEGABYTES * 1024 * 1024:
        raise OverQuota


def picture_sizes(db: Connection, *bank_ids: int) -> dict[str, int]:
    sizes = select(picture.c.digest, func.length(picture.c.data))
    return dict(db.execute(sizes.where(picture.c.bank_id.in_(bank_ids))).all())
