"""The user turns of some scenarios, grouped by their reply and by their wording."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from leonardo.core.corpus.matching.turns import askable_lines, label_of, next_lines, replies_to
from leonardo.core.corpus.matching.vocabulary import Gist, Vocabulary, Words
from leonardo.core.corpus.scenarios import Cue, Scenario
from leonardo.core.text import search_key


@dataclass(eq=False)
class Question:
    """The turns that have one reply."""

    phrasings: dict[Words, Gist] = field(default_factory=dict)
    cues: list[Cue] = field(default_factory=list)


class Questions:
    def __init__(self, scenarios: Mapping[int, Scenario], vocabulary: Vocabulary) -> None:
        self.scenarios = scenarios
        self.vocabulary = vocabulary
        self.are_all_help = all(scenario.is_help for scenario in scenarios.values())
        self.at: dict[Cue, Question] = {}
        self.worded: dict[Words, list[Cue]] = {}  # In the order of the scenarios.
        self._by_reply: dict[tuple[Words, Words], Question] = defaultdict(Question)
        for scenario_id, scenario in scenarios.items():
            for line in askable_lines(scenario):
                self._add(Cue(scenario_id, line), scenario)

    def examples(self) -> dict[Words, list[Question]]:
        """Each wording with its questions. A field that only one question has is a wording too."""
        by_field: dict[str, set[Question]] = defaultdict(set)
        for cue, question in self.at.items():
            by_field[self.scenarios[cue.scenario_id].field].add(question)
        named = {self.vocabulary.words(f): [*qs] for f, qs in by_field.items() if len(qs) == 1}
        named.pop((), None)
        return named | {
            words: list(dict.fromkeys(self.at[cue] for cue in cues))
            for words, cues in self.worded.items()
        }

    def expected_after(self, last: Cue | None) -> dict[Question, Cue]:
        """What may be asked next: in that scenario first, then under its other phrasings."""
        expected: dict[Question, Cue] = {}
        if last is not None and last in self.at:
            for scenario_id, line in (last, *self.at[last].cues):
                for following in next_lines(self.scenarios[scenario_id], line):
                    cue = Cue(scenario_id, following)
                    expected.setdefault(self.at[cue], cue)
        return expected

    def subjects_until(self, cue: Cue) -> frozenset[str]:
        """What the student has been asking about, and may now repeat or leave unsaid."""
        scenario = self.scenarios[cue.scenario_id]
        said = [line.text for line in scenario.lines[: cue.line] if not line.by_bot]
        return self.vocabulary.gist(self.vocabulary.words(" ".join(said))).subjects

    def _add(self, cue: Cue, scenario: Scenario) -> None:
        words = self.vocabulary.words(label_of(scenario, cue.line))
        reply = tuple(map(search_key, replies_to(scenario, cue.line)))
        # Turns that get no reply are not thereby one question.
        question = self.at[cue] = self._by_reply[reply, () if reply else words]
        question.cues.append(cue)
        if words not in question.phrasings:
            question.phrasings[words] = self.vocabulary.gist(words)
        self.worded.setdefault(words, []).append(cue)
