"""Which classes a piece of free text asks for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Literal

from earmark_core.ontology import load_ontology
from earmark_search.class_meanings import ClassMeanings
from earmark_search.clauses import Clause, is_telling, split_clauses
from earmark_search.lexicon import Lexicon, Term, TermKind, best_claims, make_term, terms_of
from earmark_search.spelling import respell
from earmark_search.text_encoder import TextEncoder
from earmark_search.words import split_words

MAX_QUERY_CHARS = 200
MAX_MATCHES = 4

# Weights of the classes that accompany an exact match.
SHARED_PHRASE_WEIGHT = 0.85
SHARED_NAME_WEIGHT = 0.6
SOURCE_WEIGHT = 0.4
RESPELT_FACTOR = 0.95

# Without an exact match, a class's evidence is its closeness in meaning plus a bonus for the words it accounts for.
WORDS_BONUS = 0.25
MIN_EVIDENCE = 0.58
EVIDENCE_PER_EXTRA_PIECE = 0.05
RIVAL_MARGIN = 0.05
MIN_SHARE_OF_WORDS = 0.4
MIN_SHARE_OF_SECOND_SOUND = 0.33
MAX_INEXACT_WEIGHT = 0.9
RIVAL_FACTOR = 0.8
SECOND_SOUND_FACTOR = 0.6

# Stand-ins for a class that the sound model doesn't score.
NARROW_ANCESTOR_FACTOR = 0.6
NEIGHBOUR_FACTOR = 0.4
WIDE_ANCESTOR_FACTOR = 0.25
MAX_NARROW_DESCENDANTS = 20
MIN_NEIGHBOUR_CLOSENESS = 0.6


@dataclass(frozen=True)
class ClassMatch:
    class_id: str
    weight: float
    via: Literal["name", "phrase", "meaning", "broader"]


class Interpreter:
    """Maps text to classes by their names and phrases, and by meaning where those don't settle it. Thread-safe."""

    def __init__(self, encoder: TextEncoder | None, cache_folder: Path) -> None:
        self._encoder = encoder
        self._ontology = load_ontology()
        self._meanings = ClassMeanings(encoder, _texts_by_class(), cache_folder) if encoder else None

    def warm_up(self) -> None:
        """Load the encoder and the class vectors now, so that no query waits for them."""
        if self._meanings:
            self._meanings.closeness_to_text("")

    def understand(
        self, text: str, known_class_ids: Collection[str], extra_names: Mapping[str, str] = MappingProxyType({})
    ) -> list[ClassMatch]:
        """The classes that the text asks for, best first; none if it names no sound.

        A class outside `known_class_ids` comes with a stand-in from among them. `extra_names` names, by id, classes
        that are not in the ontology.
        """
        text = text[:MAX_QUERY_CHARS]
        lexicon = _lexicon(tuple(extra_names.items()))
        whole = Clause.of(split_words(text))
        if any(term.is_spelt(whole.words) for term in lexicon.terms_within(whole.stems)):
            clauses = [list(whole.words)]
        else:
            clauses = split_clauses(text, lexicon)
        readings = [matches for words in clauses if (matches := self._read(words, lexicon))]
        for matches in readings:
            if stand_in := self._stand_in(matches[0], known_class_ids):
                matches.insert(1, stand_in)
        # Every clause keeps its best class before any clause gets a second.
        by_rank = sorted(
            ((rank, match) for matches in readings for rank, match in enumerate(matches)), key=lambda pair: pair[0]
        )
        kept = list(dict.fromkeys(match.class_id for _, match in by_rank))[:MAX_MATCHES]
        return _best_first(match for _, match in by_rank if match.class_id in kept)

    def _read(self, words: list[str], lexicon: Lexicon) -> list[ClassMatch]:
        clause = Clause.of(words)
        if not clause.shares:
            return []
        if matches := self._match_exactly(clause, lexicon):
            return matches
        respelt = Clause.of(respell(words, lexicon, self._is_common_word))
        if matches := self._match_exactly(respelt, lexicon):
            return [replace(match, weight=match.weight * RESPELT_FACTOR) for match in matches]
        # Only the encoder can tell a slip from a real word, so without it a respelling has to match exactly.
        return self._match_loosely(respelt if self._encoder else clause, lexicon)

    def _is_common_word(self, word: str) -> bool:
        return self._encoder is not None and self._encoder.count_pieces(word) == 1

    def _match_exactly(self, clause: Clause, lexicon: Lexicon) -> list[ClassMatch]:
        """The classes with a term that accounts for every telling word."""
        present = lexicon.terms_within(clause.stems)
        covering = [term for term in present if clause.shares and clause.shares.keys() <= term.stems]
        exact = best_claims(covering, clause.plain_words)
        if not exact:
            return []
        best_kind = min(term.kind for term in exact)
        matches = [ClassMatch(term.class_id, _exact_weight(term, best_kind), _via(term)) for term in exact]
        if best_kind == TermKind.PHRASE:
            matches += self._sources_of(exact[0].class_id, present)
        return _best_first(matches)

    def _sources_of(self, class_id: str, present: list[Term]) -> list[ClassMatch]:
        """The dog of "dog barking": a direct parent that the text names too, for when the model misses the action."""
        sound = self._ontology.classes.get(class_id)
        return [
            ClassMatch(term.class_id, SOURCE_WEIGHT, "broader")
            for term in present
            if sound and term.class_id in sound.implies_ids and self._is_narrow(term.class_id)
        ]

    def _match_loosely(self, clause: Clause, lexicon: Lexicon) -> list[ClassMatch]:
        present = [term for term in lexicon.terms_within(clause.stems) if clause.share_of(term.stems)]
        terms: dict[str, Term] = {}
        for term in best_claims(present, clause.words):
            terms.setdefault(term.class_id, term)
        explained = self._explained_stems(present, terms)
        evidence = self._weigh_evidence(clause, explained)
        if not evidence:
            return []
        best, *rivals = sorted(evidence, key=lambda class_id: -evidence[class_id])
        weight = min(evidence[best], MAX_INEXACT_WEIGHT)
        matches = [ClassMatch(best, weight, _via(terms.get(best)))]
        for rival in rivals:
            if rival in self._ontology.implied_by(best):
                continue
            if evidence[best] - evidence[rival] <= RIVAL_MARGIN:
                matches.append(ClassMatch(rival, weight * RIVAL_FACTOR, _via(terms.get(rival))))
            elif _completes(clause, explained.get(best, frozenset()), explained.get(rival, frozenset())):
                matches.append(ClassMatch(rival, weight * SECOND_SOUND_FACTOR, _via(terms.get(rival))))
        matches += [replace(match, weight=match.weight * weight) for match in self._sources_of(best, present)]
        return _best_first(matches)

    def _explained_stems(self, present: list[Term], class_ids: Iterable[str]) -> dict[str, frozenset[str]]:
        """A class explains the words of its own terms and of its ancestors', so an action beats its source."""
        explained = {}
        for class_id in class_ids:
            lineage = {class_id, *self._ancestors_nearest_first(class_id, curated=False)}
            explained[class_id] = frozenset(stem for term in present if term.class_id in lineage for stem in term.stems)
        return explained

    def _weigh_evidence(self, clause: Clause, explained: Mapping[str, frozenset[str]]) -> dict[str, float]:
        """The evidence for each class that has enough."""
        shares = {class_id: clause.share_of(stems) for class_id, stems in explained.items()}
        by_words = {
            class_id: MIN_EVIDENCE + (MAX_INEXACT_WEIGHT - MIN_EVIDENCE) * share
            for class_id, share in shares.items()
            if share >= MIN_SHARE_OF_WORDS
        }
        words = clause.plain_words
        settled = any(clause.shares.keys() <= stems for stems in explained.values())
        # The encoder reads English alone, and finds a near class even for "loud".
        readable = any(word.isascii() and is_telling(word) for word in words)
        if self._encoder is None or self._meanings is None or settled or not readable:
            return by_words
        evidence = self._meanings.closeness_to_text(" ".join(words))
        for class_id, share in shares.items():
            if class_id in evidence:
                evidence[class_id] += WORDS_BONUS * share
            elif class_id in by_words:
                evidence[class_id] = by_words[class_id] + WORDS_BONUS
        # Made-up words fall into many pieces, and so resemble the onomatopoeia among the phrases.
        extra_pieces = min(self._encoder.count_pieces(word) for word in words) - 1
        needed = MIN_EVIDENCE + EVIDENCE_PER_EXTRA_PIECE * extra_pieces
        return {class_id: value for class_id, value in evidence.items() if value >= needed}

    def _stand_in(self, match: ClassMatch, known_class_ids: Collection[str]) -> ClassMatch | None:
        if match.class_id in known_class_ids or match.class_id not in self._ontology.classes:
            return None
        ancestors = self._ancestors_nearest_first(match.class_id, curated=True)
        ancestor = next((class_id for class_id in ancestors if class_id in known_class_ids), None)
        if ancestor and self._is_narrow(ancestor):
            return ClassMatch(ancestor, match.weight * NARROW_ANCESTOR_FACTOR, "broader")
        if self._meanings:
            closeness = self._meanings.closeness_to_class(match.class_id)
            family = self._ontology.implying(ancestor) if ancestor else closeness.keys()
            known = [class_id for class_id in closeness if class_id in family and class_id in known_class_ids]
            neighbour = max(known, key=closeness.__getitem__, default=None)
            if neighbour and closeness[neighbour] >= MIN_NEIGHBOUR_CLOSENESS:
                return ClassMatch(neighbour, match.weight * NEIGHBOUR_FACTOR, "broader")
        return ClassMatch(ancestor, match.weight * WIDE_ANCESTOR_FACTOR, "broader") if ancestor else None

    def _is_narrow(self, class_id: str) -> bool:
        is_abstract = "abstract" in self._ontology.classes[class_id].restrictions
        return not is_abstract and len(self._ontology.implying(class_id)) <= MAX_NARROW_DESCENDANTS

    def _ancestors_nearest_first(self, class_id: str, *, curated: bool) -> list[str]:
        lineage = [class_id]
        for member in lineage:
            if sound := self._ontology.classes.get(member):
                parents = sound.implies_ids if curated else sound.parent_ids
                lineage += sorted(parents, key=lambda parent: len(self._ontology.implying(parent)))
        return lineage[1:]


@lru_cache(maxsize=1)
def _ontology_terms() -> tuple[Term, ...]:
    return tuple(term for sound in load_ontology().classes.values() for term in terms_of(sound))


@lru_cache(maxsize=4)
def _lexicon(extra_names: tuple[tuple[str, str], ...]) -> Lexicon:
    extra_terms = [make_term(class_id, TermKind.NAME, name) for class_id, name in extra_names]
    return Lexicon([*extra_terms, *_ontology_terms()])


def _texts_by_class() -> dict[str, list[str]]:
    texts = defaultdict(list)
    for term in _ontology_terms():
        texts[term.class_id].append(" ".join(term.words))
    return {sound.id: [*texts[sound.id], sound.description] for sound in load_ontology().classes.values()}


def _completes(clause: Clause, first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether the second stems are the rest of the clause, and more than its setting: "rain thunder"."""
    return clause.shares.keys() <= first | second and clause.share_of(second - first) >= MIN_SHARE_OF_SECOND_SOUND


def _exact_weight(term: Term, best_kind: TermKind) -> float:
    if term.kind == best_kind:
        return 1.0
    return SHARED_PHRASE_WEIGHT if term.kind == TermKind.PHRASE else SHARED_NAME_WEIGHT


def _via(term: Term | None) -> Literal["name", "phrase", "meaning"]:
    if term is None:
        return "meaning"
    return "phrase" if term.kind == TermKind.PHRASE else "name"


def _best_first(matches: Iterable[ClassMatch]) -> list[ClassMatch]:
    """Each class once, at its highest weight."""
    best: dict[str, ClassMatch] = {}
    for match in sorted(matches, key=lambda match: -match.weight):
        best.setdefault(match.class_id, match)
    return list(best.values())
