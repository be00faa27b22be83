"""/forgetme."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection

from leonardo.adapters.chat import outbox
from leonardo.adapters.chat.drafts import Drafts
from leonardo.adapters.chat.events import Recipient
from leonardo.adapters.chat.features.account.remnants import erase_remnants
from leonardo.adapters.chat.labels import and_more, grade_label
from leonardo.adapters.chat.screens import (
    Notice,
    Replies,
    Screen,
    Signal,
    button,
    in_place,
    in_rows,
)
from leonardo.adapters.chat.turn import Turn
from leonardo.quiz.classes import get_class
from leonardo.quiz.people import accounts_of
from leonardo.quiz.privacy.erasure import (
    Grade,
    classes_in_sole_charge,
    delete_person,
    erase,
    grades_at_stake,
    is_only_just_met,
)
from leonardo.quiz.privacy.shredding import shred_deletions
from leonardo.quiz.richtext import RichText, bold, lines, paragraphs

FAREWELL = Signal("forgotten", 0)
MOST_NAMED = 40


@dataclass(frozen=True, slots=True)
class _Request:
    named: tuple[int, ...] = ()  # The assignments whose grades they were warned of.
    is_open: bool = True


# A draft is its owner's alone and its id is never reused, so no old button can erase a newcomer.
_requests = Drafts("forgetme", _Request)


def ask_to_confirm(turn: Turn) -> Replies:
    if refusal := _refusal(turn):
        return refusal
    grades = grades_at_stake(turn.db, turn.person.id, turn.now)
    request_id = _requests.start(turn, _Request(tuple(grade.assignment.id for grade in grades)))
    is_linked = len(accounts_of(turn.db, turn.person.id)) > 1
    text = paragraphs(
        lines(
            bold(turn.say("Erase all your data?")),
            turn.say(
                "Your answers, progress, private banks and settings will go, "
                "and you will leave your classes. This can't be undone."
            ),
            turn.say("It covers both of your linked accounts.") if is_linked else "",
        ),
        _listing(turn, grades),
    )
    choices = [
        button(turn.say("Get a copy first"), "mydata"),
        button(turn.say("Keep my data"), "forgetme.keep", request_id),
        button(turn.say("🗑 Erase everything"), "forgetme.erase", request_id),
    ]
    return [replace(in_place(text, in_rows(choices)), slot=_slot(request_id))]


def keep(turn: Turn, request_id: int) -> Replies:
    if _requests.load(turn, request_id) is None:
        return _expired(turn)
    _requests.save(turn, request_id, _Request(is_open=False))
    return [in_place(turn.say("Nothing was erased."))]


def forget(turn: Turn, request_id: int) -> Replies:
    request = _requests.load(turn, request_id)
    if request is None or not request.is_open:
        return _expired(turn)
    grades = grades_at_stake(turn.db, turn.person.id, turn.now)
    if _refusal(turn) or any(grade.assignment.id not in request.named for grade in grades):
        _requests.save(turn, request_id, _Request(is_open=False))
        return ask_to_confirm(turn)  # This is no longer what they agreed to.
    confirmation = outbox.message_in(turn.db, turn.recipient.account.platform, _slot(request_id))
    shred_deletions(turn.db)
    erase_remnants(turn.db, turn.person.id)
    erase(turn.db, turn.person, turn.now)
    words = turn.say("Your data is erased. If you write to me again, we'll start afresh. Goodbye!")
    farewell = replace(in_place(words), on_delivery=FAREWELL)
    # A reply would be stored in the name of a person who is gone, so the sweep sends this.
    outbox.queue(turn.db, None, turn.recipient, [farewell], confirmation, turn.now, timedelta())
    return []


def after_farewell(db: Connection, _subject: int, _recipient: Recipient, _now: datetime) -> None:
    """Its row in the outbox was the last to hold their id."""
    shred_deletions(db)


def _expired(turn: Turn) -> Replies:
    """A second tap must not bring back the name and account that the first one erased."""
    if is_only_just_met(turn.db, turn.person, turn.now):
        shred_deletions(turn.db)
        delete_person(turn.db, turn.person)
        return [Notice(turn.say("I have no data about you."))]
    return [Notice(turn.say("That button no longer works. Send /forgetme to start again."))]


def _refusal(turn: Turn) -> list[Screen]:
    classes = classes_in_sole_charge(turn.db, turn.person.id)
    words = turn.say(
        "You are the only teacher of {classes}. In /class, name another teacher or archive it, "
        "then send /forgetme again.",
        classes=", ".join(classroom.name for classroom in classes),
    )
    return [in_place(words)] if classes else []


def _listing(turn: Turn, grades: list[Grade]) -> RichText:
    if not grades:
        return ()
    return paragraphs(
        lines(
            bold(turn.say("These grades will go too:")),
            *(_entry(turn, grade) for grade in grades[:MOST_NAMED]),
            and_more(turn, len(grades) - MOST_NAMED),
        ),
        turn.say("Your teacher will see that data was erased. Attempts you have used stay used."),
    )


def _entry(turn: Turn, grade: Grade) -> str:
    classroom = get_class(turn.db, grade.assignment.class_id)
    mark = (
        turn.say("marks not out yet")
        if grade.share is None
        else grade_label(turn, classroom, grade.share)
    )
    return f"• {grade.assignment.title} ({classroom.name}) · {mark}"


def _slot(request_id: int) -> str:
    return f"draft:{request_id}"
