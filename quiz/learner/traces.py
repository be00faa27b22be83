"""What is remembered of past answers. None of it grows with their number."""

from math import exp, sqrt
from typing import NamedTuple, Self

LEVEL_STEP = 0.7  # From one level to the next, in logits.
_MIDDLE_LEVEL = 3
_QUESTION_VARIANCE = 0.5
_DRIFT = 0.0002  # Doubt gained at each answer, so that a difficulty never stops following.
_FORM_RATE = 0.5
_STUDENT_SURPRISE_RATE = 0.05
_QUESTION_SURPRISE_RATE = 0.1
_LEAD_DAMPING = 3
_LEAD_SETTLING = 0.1
_MOST_LOGITS = 15


def logistic(logit: float, variance: float = 0.0) -> float:
    """The chance for a logit, drawn toward a half by the doubt about it. Never 0 or 1."""
    damped = logit / sqrt(1 + 0.39 * variance)
    return 1 / (1 + exp(-max(-_MOST_LOGITS, min(damped, _MOST_LOGITS))))


def level_of(logits: float, level_at_zero: int = _MIDDLE_LEVEL) -> int:
    return max(1, min(level_at_zero + round(logits / LEVEL_STEP), 5))


class Trace(NamedTuple):
    """One student's past: overall, in a topic or at a question. Stored, so add fields last."""

    answers: int = 0
    credit: float = 0.0
    last: float = 0.0  # The last credit, scaled from -1 to 1.
    form: float = 0.0  # A quick moving average of that.
    surprise: float = 0.0  # A slow moving average of credit less the chance predicted.
    lead: float = 0.0  # The surprises added up, the later ones counting less.
    run: int = 0  # Full marks in a row, or if negative, misses in a row.
    last_at: float = 0.0  # In seconds.
    last_turn: int = 0  # The student's count of answers at that time.
    rating: float = 0.0  # In logits. A question's trace has none.
    mastered: bool = False  # Only a topic's can be.

    def after(self, credit: float, surprise: float, at: float, turn: int, rise: float) -> "Trace":
        outcome = 2 * credit - 1
        return Trace(
            self.answers + 1,
            self.credit + credit,
            outcome,
            self.form + _FORM_RATE * (outcome - self.form),
            self.surprise + _STUDENT_SURPRISE_RATE * (surprise - self.surprise),
            self.lead + surprise / (_LEAD_DAMPING + _LEAD_SETTLING * self.answers),
            max(self.run, 0) + 1 if credit >= 1 else min(self.run, 0) - 1,
            max(at, self.last_at) if self.answers else at,  # An exam's answers come late.
            turn,
            self.rating + rise,
            self.mastered,
        )


NO_TRACE = Trace()


class Past(NamedTuple):
    """A student's three traces that bear on one question."""

    overall: Trace
    topic: Trace
    question: Trace


class Estimate(NamedTuple):
    """A difficulty in logits, and how sure it is."""

    difficulty: float
    precision: float

    def after(self, step: float, shrink: float) -> "Estimate":
        """This estimate's share of a Kalman step. A positive `step` means easier than thought."""
        variance = 1 / self.precision
        return Estimate(
            self.difficulty - variance * step, 1 / (variance - variance**2 * shrink + _DRIFT)
        )


NEW_TOPIC = Estimate(0.0, 5.0)


class Record(NamedTuple):
    """One class's past at one question."""

    difficulty: float
    precision: float
    surprise: float = 0.0
    answers: int = 0

    @classmethod
    def at_level(cls, level: int) -> Self:
        """Before any answer. Level 0, unknown, starts in the middle."""
        return cls(((level or _MIDDLE_LEVEL) - _MIDDLE_LEVEL) * LEVEL_STEP, 1 / _QUESTION_VARIANCE)

    def after(self, step: float, shrink: float, surprise: float) -> "Record":
        return Record(
            *Estimate(self.difficulty, self.precision).after(step, shrink),
            self.surprise + _QUESTION_SURPRISE_RATE * (surprise - self.surprise),
            self.answers + 1,
        )
