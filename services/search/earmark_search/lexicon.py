"""The names and phrases of classes, indexed by their stems."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from earmark_core.ontology import SoundClass
from earmark_search.words import GRAMMAR_WORDS, split_words, stem_words

_QUALIFIER = re.compile(r"\s*\(.*\)")


class TermKind(IntEnum):
    """Where a term comes from. When several classes share a term, the lowest kind has the best claim to it."""

    NAME = 0
    SYNONYM = 1  # One of a name's comma-separated parts: "surf" of "Waves, surf".
    UNQUALIFIED_NAME = 2  # "Howl" of "Howl (wind)".
    PHRASE = 3


@dataclass(frozen=True)
class Term:
    class_id: str
    kind: TermKind
    words: tuple[str, ...]
    stems: frozenset[str]

    def is_spelt(self, words: Sequence[str]) -> bool:
        """Whether these are the term's own words, plurals aside. Stems alone confuse "crow" with "crowing"."""
        return [word.removesuffix("s") for word in words] == [word.removesuffix("s") for word in self.words]


def make_term(class_id: str, kind: TermKind, text: str) -> Term:
    words = split_words(text)
    needed = [word for word in words if word not in GRAMMAR_WORDS] or words
    return Term(class_id, kind, tuple(words), frozenset(stem_words(needed)))


def terms_of(sound: SoundClass) -> Iterator[Term]:
    yield make_term(sound.id, TermKind.NAME, sound.name)
    unqualified = _QUALIFIER.sub("", sound.name)
    parts = [part for part in unqualified.split(", ") if part != "etc."]
    if len(parts) > 1 or unqualified != sound.name:
        kind = TermKind.SYNONYM if unqualified == sound.name else TermKind.UNQUALIFIED_NAME
        yield from (make_term(sound.id, kind, part) for part in parts)
    yield from (make_term(sound.id, TermKind.PHRASE, phrase) for phrase in sound.phrases)


class Lexicon:
    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = [term for term in terms if term.stems]
        self.words = frozenset(word for term in self.terms for word in term.words)
        self.stems = frozenset(stem for term in self.terms for stem in term.stems)
        self._by_first_stem = defaultdict(list)
        for term in self.terms:
            self._by_first_stem[min(term.stems)].append(term)

    def terms_within(self, stems: frozenset[str]) -> list[Term]:
        """The terms whose stems are all among these, in any order."""
        return [term for stem in sorted(stems) for term in self._by_first_stem.get(stem, ()) if term.stems <= stems]
