"""Banks' names. No two of one owner's differ only in case, accents or spacing."""

from itertools import count
from pathlib import PurePath

from sqlalchemy import Connection, update

from leonardo.core.errors import InputError
from leonardo.core.text import one_line, search_key, shortened
from leonardo.quiz.banks import ANY_LANGUAGE, KEPT, Bank, banks_where
from leonardo.quiz.tables import bank

MAX_NAME_LENGTH = 60


class NameUnfit(InputError):
    def __str__(self) -> str:
        return f"a bank's name has from 1 to {MAX_NAME_LENGTH} characters"


class NameTaken(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return f"there is already a bank named “{self.name}”; give this one another name"


def name_of_file(file_name: str) -> str:
    return shortened(one_line(PurePath(file_name).stem.removesuffix(".gift")), MAX_NAME_LENGTH)


def fit_name(name: str) -> str:
    """The name as it is stored. Raises NameUnfit."""
    name = one_line(name)
    if not search_key(name) or len(name) > MAX_NAME_LENGTH:
        raise NameUnfit
    return name


def free_name(db: Connection, class_id: int, name: str) -> str:
    """The name as it is stored. Raises NameUnfit or NameTaken."""
    name = fit_name(name)
    if holders := banks_named(db, class_id, name):
        raise NameTaken(holders[0].name)
    return name


def spare_name(db: Connection, class_id: int, name: str) -> str:
    """The name with the first number after it that makes it free."""
    names = (f"{shortened(name, MAX_NAME_LENGTH - 8)} ({number})" for number in count(2))
    return next(spare for spare in names if not banks_named(db, class_id, spare))


def banks_named(db: Connection, class_id: int, name: str) -> list[Bank]:
    """One at most, but for a starter bank, which has one for each language."""
    is_named = (bank.c.class_id == class_id) & (bank.c.name_key == search_key(name))
    return sorted(banks_where(db, is_named, bank.c.state.in_(KEPT)), key=lambda b: b.id)


def rename_bank(db: Connection, renamed: Bank, name: str) -> None:
    """Raises NameUnfit or NameTaken."""
    name = fit_name(name)
    for holder in banks_named(db, renamed.class_id, name):
        shown_together = ANY_LANGUAGE in (holder.language, renamed.language)
        if holder.id != renamed.id and (shown_together or holder.language == renamed.language):
            raise NameTaken(holder.name)
    set_name(db, renamed.id, name)


def set_name(db: Connection, bank_id: int, name: str) -> None:
    db.execute(
        update(bank).where(bank.c.id == bank_id).values(name=name, name_key=search_key(name))
    )
