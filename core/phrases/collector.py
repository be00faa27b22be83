"""From a subtype and its tones to the words that a student reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from leonardo.core.audience import Audience
from leonardo.core.domains import domain_key
from leonardo.core.languages import fallbacks, normal_tag
from leonardo.core.message import StandardMessage
from leonardo.core.phrases.memory import Memory, Shelf
from leonardo.core.phrases.placeholders import can_fill, fill, fillings
from leonardo.core.phrases.sharing import PHRASES
from leonardo.core.phrases.synonyms import swap_synonyms, synonym_groups
from leonardo.core.phrases.tables import ANY_DOMAIN, phrase
from leonardo.core.storage.listing import Listing
from leonardo.core.vocabulary import Subtype, Tone


class Candidate(NamedTuple):
    id: int
    tone: Tone
    text: str


def _in_order(rows: Sequence[tuple[int, str, str]]) -> Sequence[Candidate]:
    return [Candidate(id_, Tone(tone), text) for id_, tone, text in sorted(rows)]


_candidates = Listing(
    select(phrase.c.id, phrase.c.tone, phrase.c.text).where(
        PHRASES.is_heard,
        phrase.c.language == bindparam("language"),
        phrase.c.subtype == bindparam("subtype"),
        phrase.c.domain.in_([ANY_DOMAIN, bindparam("domain")]),
        phrase.c.tone.in_(bindparam("tones", expanding=True)),
    ),
    _in_order,
)


@dataclass(frozen=True, slots=True)
class Collector:
    db: Connection
    memory: Memory
    random: Random
    local_time: datetime

    def collect(
        self, subtype: Subtype, tones: Sequence[Tone], message: StandardMessage, audience: Audience
    ) -> Candidate | None:
        """A finished phrase, in the first language that has one in any of these tones."""
        domain = domain_key(message.domain)
        for language in fallbacks(message.language, normal_tag(audience.language)):
            shelf = Shelf(audience.class_key, language, subtype)
            candidates = _candidates(self.db, {**shelf._asdict(), "domain": domain, "tones": tones})
            values = fillings(message, language, self.local_time)
            if not all(values.values()):
                candidates = [c for c in candidates if can_fill(c.text, values)]
            if candidates:
                chosen = self._choose(shelf, candidates)
                groups = synonym_groups(self.db, audience.class_key, language)
                varied = swap_synonyms(chosen.text, groups, self.random)
                return Candidate(chosen.id, chosen.tone, fill(varied, values))
        return None

    def _choose(self, shelf: Shelf, candidates: Sequence[Candidate]) -> Candidate:
        """A phrase not heard yet, or else the one of its tone that was heard longest ago."""
        heard = self.memory.heard(shelf)
        unheard = [candidate for candidate in candidates if candidate.id not in heard]
        pool = unheard or candidates
        tone = self.random.choice(sorted({candidate.tone for candidate in pool}))
        branch = [candidate for candidate in pool if candidate.tone is tone]
        chosen = self.random.choice(branch) if unheard else min(branch, key=lambda c: heard[c.id])
        self.memory.remember(shelf, chosen.id, max(heard.values(), default=0) + 1)
        return chosen
