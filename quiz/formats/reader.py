"""From a file's bytes to its questions and problems."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from leonardo.quiz.formats.aiken import AIKEN
from leonardo.quiz.formats.checks import check_question, without_repeats
from leonardo.quiz.formats.contract import BankFile, Format, Item, NotText
from leonardo.quiz.formats.documents.text import TEXT, UNMISTAKABLE_TEXT
from leonardo.quiz.formats.documents.word import WORD
from leonardo.quiz.formats.gift import GIFT
from leonardo.quiz.formats.limits import MAX_FILE_BYTES, MAX_FILE_MEGABYTES, MAX_QUESTIONS
from leonardo.quiz.formats.markup.maths import typeset
from leonardo.quiz.formats.moodle_xml import MOODLE_XML
from leonardo.quiz.formats.opentdb import OPEN_TRIVIA
from leonardo.quiz.formats.problems import Cause, Fault, Problem, first_words
from leonardo.quiz.formats.qti import QTI
from leonardo.quiz.formats.reading import Reading, Unkeyed
from leonardo.quiz.formats.red import RED
from leonardo.quiz.formats.sheets import SHEET_FORMATS, TERM_FORMATS
from leonardo.quiz.questions import Kind, Question

# The first to recognise a file reads it: strict formats go before loose ones.
FORMATS: tuple[Format, ...] = (
    WORD,
    UNMISTAKABLE_TEXT,  # Options such as "V, F, V" would pass for a sheet, and bullets for YAML.
    MOODLE_XML,
    QTI,
    OPEN_TRIVIA,
    RED,
    *SHEET_FORMATS,
    GIFT,
    AIKEN,
    TEXT,
    *TERM_FORMATS,
)


def read_bank(data: bytes) -> Reading:
    """Read a question file. Raises Fault only when the file as a whole is refused."""
    if len(data) > MAX_FILE_BYTES:
        raise Fault(Cause.FILE_TOO_LARGE, limit=MAX_FILE_MEGABYTES)
    file = BankFile(data)
    file_format = _format_of(file)
    items = list(islice(file_format.items(file), MAX_QUESTIONS + 1))
    if len(items) > MAX_QUESTIONS:
        raise Fault(Cause.TOO_MANY_QUESTIONS, limit=MAX_QUESTIONS)
    if not items:
        raise Fault(Cause.NO_QUESTIONS, format=file_format.title)
    return _read_items(file_format, items)


def _format_of(file: BankFile) -> Format:
    for file_format in FORMATS:
        with suppress(NotText):
            if file_format.recognises(file):
                return file_format
    try:
        cause = Cause.UNKNOWN_FORMAT if file.text.strip() else Cause.EMPTY_FILE
    except NotText:
        cause = Cause.BINARY_FILE
    raise Fault(cause, formats=", ".join(dict.fromkeys(known.title for known in FORMATS)))


def _read_items(file_format: Format, items: Iterable[Item]) -> Reading:
    questions: list[Question] = []
    problems: list[Problem] = []
    unkeyed: list[Unkeyed] = []
    for item in items:
        draft = None
        try:
            draft = without_repeats(item.read())
            question = typeset(check_question(draft.question))
        except Fault as fault:
            problems.append(_problem(item, fault))
            if (
                draft
                and draft.question.kind is Kind.SINGLE
                and fault.cause is Cause.NO_RIGHT_ANSWER
            ):
                unkeyed.append(Unkeyed(len(questions), typeset(draft.question), problems[-1]))
        else:
            questions.append(question)
            problems.extend(_problem(item, warning) for warning in draft.warnings)
    return Reading(file_format.name, tuple(questions), tuple(problems), tuple(unkeyed))


def _problem(item: Item, fault: Fault) -> Problem:
    return Problem(item.place, first_words(item.wording()), fault.cause, fault.details)
