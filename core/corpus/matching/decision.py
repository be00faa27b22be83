"""Deciding whether to answer, to offer the closest questions, or to say nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from leonardo.core.corpus.matching.doubts import doubt, fits_as_well, is_near_miss, shares_a_subject
from leonardo.core.corpus.matching.questions import Question
from leonardo.core.corpus.matching.turns import is_follow_up, replies_to
from leonardo.core.corpus.matching.vocabulary import Words
from leonardo.core.corpus.scenarios import Cue

if TYPE_CHECKING:
    from leonardo.core.corpus.matching.ranking import Candidate, Ranker

MOST_OFFERED = 3


@dataclass(frozen=True, slots=True)
class Understanding:
    """Sure: a match. Unsure: the closest few, each a different question. Else neither."""

    match: Cue | None = None
    closest: tuple[Cue, ...] = ()


class Thresholds(NamedTuple):
    answer: float  # For the best score, less its doubts and a part of the runner-up's share.
    offer: float


# Measured by tests/benchmarks/matching.py.
_PLAIN = Thresholds(answer=0.2, offer=0.15)
_SEMANTIC = Thresholds(answer=0.25, offer=0.25)
_RIVAL_WEIGHT = 0.45
_LEAST_LEAD = 0.05
_EXPECTED_BONUS = 0.1
_HELP_DOUBT = 0.1
_HELP_GIVES_WAY = 0.05  # It has many phrasings, which would draw in a class's own questions.


class Decision:
    """What one text means, at one point of a conversation."""

    def __init__(self, ranker: "Ranker", words: Words, last: Cue | None, level: int) -> None:
        self._ranker = ranker
        self._questions = ranker.questions
        self._words = words
        self._gist = self._questions.vocabulary.gist(words)
        self._expected = self._questions.expected_after(last)
        self._level = level
        self._thresholds = _SEMANTIC if ranker.is_semantic else _PLAIN

    def make(self) -> Understanding:
        if self._words in self._questions.worded:
            return self._among_equals(self._words)
        for question, cue in self._expected.items():
            if self._continues_with(question, cue):
                return Understanding(cue)
        ranked = sorted(map(self._favoured, self._ranker.rank(self._words)), key=lambda c: -c.score)
        if sure := self._same_gist(ranked) or self._clear_winner(ranked):
            return self._among_equals(sure.wording)
        return self._offer(self._cue_of(c) for c in ranked if self._is_worth_offering(c))

    def _continues_with(self, question: Question, cue: Cue) -> bool:
        """After "When is the exam?", "where?" and "where is the exam?" ask the same."""
        topic = self._questions.subjects_until(cue)
        news = self._gist.keys - topic
        return bool(news) and any(
            phrasing.keys - topic == news and phrasing.negated == self._gist.negated
            for phrasing in question.phrasings.values()
        )

    def _favoured(self, candidate: "Candidate") -> "Candidate":
        bonus = _EXPECTED_BONUS if candidate.question in self._expected else 0
        return candidate._replace(score=candidate.score + bonus)

    def _same_gist(self, ranked: Sequence["Candidate"]) -> "Candidate | None":
        """The one wording that differs from the text in its small words alone."""
        if len(self._gist.keys) < 2 or not self._gist.subjects:
            return None
        same = [
            candidate._replace(wording=wording)
            for candidate in ranked
            for wording, gist in candidate.question.phrasings.items()
            if gist == self._gist
        ]
        return same[0] if same and not self._rivals(same[0], same) else None

    def _clear_winner(self, ranked: Sequence["Candidate"]) -> "Candidate | None":
        best = ranked[0]
        phrasings = best.question.phrasings.values()
        if is_near_miss(self._gist, phrasings) or not self._is_on_topic(best):
            return None
        rivals = self._rivals(best, ranked)
        if rivals and self._is_tied(best, rivals[0]):
            return None
        confidence = best.score - _RIVAL_WEIGHT * max([0, *(rival.share for rival in rivals)])
        confidence -= doubt(self._gist, phrasings)
        if self._questions.scenarios[best.question.cues[0].scenario_id].is_help:
            confidence -= _HELP_DOUBT + (0 if self._questions.are_all_help else _HELP_GIVES_WAY)
        return best if confidence >= self._thresholds.answer else None

    def _rivals(self, best: "Candidate", ranked: Sequence["Candidate"]) -> list["Candidate"]:
        """A question that has the very same wording is no rival, but an equal."""
        return [other for other in ranked if best.wording not in other.question.phrasings]

    def _is_tied(self, best: "Candidate", rival: "Candidate") -> bool:
        if best.score - rival.score < _LEAST_LEAD:
            return True
        return (
            best.question not in self._expected
            and rival.score > best.score / 2
            and fits_as_well(
                self._gist, rival.question.phrasings.values(), best.question.phrasings.values()
            )
        )

    def _is_on_topic(self, candidate: "Candidate") -> bool:
        """By spelling alone, "when is the" would be enough to match."""
        phrasings = candidate.question.phrasings.values()
        return self._ranker.is_semantic or shares_a_subject(self._gist, phrasings)

    def _is_worth_offering(self, candidate: "Candidate") -> bool:
        return candidate.score >= self._thresholds.offer and self._is_on_topic(candidate)

    def _among_equals(self, wording: Words) -> Understanding:
        at, scenarios = self._questions.at, self._questions.scenarios
        for question, cue in self._expected.items():
            if wording in question.phrasings:
                return Understanding(cue)
        cues = sorted(self._questions.worded[wording], key=self._distance_from_level)
        answered = [cue for cue in cues if replies_to(scenarios[cue.scenario_id], cue.line)] or cues
        for cue in answered:
            if not is_follow_up(scenarios[cue.scenario_id], cue.line):
                return Understanding(cue)
        is_one_question = len({at[cue] for cue in answered}) == 1
        return Understanding(answered[0]) if is_one_question else self._offer(answered)

    def _cue_of(self, candidate: "Candidate") -> Cue:
        """The turn to offer for a candidate, in its nearest wording."""
        equals = self._among_equals(candidate.wording)
        worded = self._questions.worded[candidate.wording]
        own = (cue for cue in worded if self._questions.at[cue] is candidate.question)
        return equals.match or min(own, key=self._distance_from_level)

    def _offer(self, cues: Iterable[Cue]) -> Understanding:
        offered: dict[Question, Cue] = {}
        for cue in cues:
            offered.setdefault(self._questions.at[cue], cue)
            if len(offered) == MOST_OFFERED:
                break
        return Understanding(closest=tuple(offered.values()))

    def _distance_from_level(self, cue: Cue) -> float:
        complexity = self._questions.scenarios[cue.scenario_id].complexity
        return inf if complexity is None else abs(complexity - self._level)
