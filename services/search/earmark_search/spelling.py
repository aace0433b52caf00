"""Respelling a query with the lexicon's words: typing slips, drawn-out letters, and compounds split or joined."""

import re
import string
from collections.abc import Callable, Iterator

from earmark_search.clauses import is_telling
from earmark_search.lexicon import Lexicon
from earmark_search.words import GRAMMAR_WORDS, stem_words

# A shorter word is too often one letter away from another real word: "table" and "tabla".
MIN_LETTERS_TO_EDIT = 6
MIN_LETTERS_TO_SWAP = 4
MAX_LETTERS = 24

_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_REPEATED_SYLLABLE = re.compile(r"(.{2,}?)\1+")


def respell(words: list[str], lexicon: Lexicon, is_common_word: Callable[[str], bool]) -> list[str]:
    """Words that the lexicon knows, and common words, stay as they are unless two of them make a known compound."""
    respelt: list[str] = []
    for word in words:
        if respelt and _is_compound(respelt[-1], word, lexicon):
            respelt[-1] += word
        elif _is_known(word, lexicon) or not (word.isascii() and word.isalpha()) or len(word) > MAX_LETTERS:
            respelt.append(word)
        else:
            correction = _split_compound(word, lexicon) or _correct(word, lexicon)
            respelt += correction if correction and not is_common_word(word) else [word]
    return respelt


def _is_known(word: str, lexicon: Lexicon) -> bool:
    return not is_telling(word) or _has_known_stem(word, lexicon)


def _has_known_stem(word: str, lexicon: Lexicon) -> bool:
    return stem_words([word])[0] in lexicon.stems


def _is_compound(first: str, second: str, lexicon: Lexicon) -> bool:
    compound = first + second
    return GRAMMAR_WORDS.isdisjoint((first, second)) and not lexicon.words.isdisjoint(
        (compound, compound.removesuffix("s"))
    )


def _split_compound(word: str, lexicon: Lexicon) -> list[str]:
    for cut in range(2, len(word) - 1):
        halves = [word[:cut], word[cut:]]
        stems = frozenset(stem_words(halves))
        if len(stems) == 2 and any(term.stems == stems for term in lexicon.terms_within(stems)):
            return halves
    return []


def _correct(word: str, lexicon: Lexicon) -> list[str]:
    guesses = list(_guesses(word))
    whole_words = (guess for guess in guesses if guess in lexicon.words)
    inflections = (guess for guess in guesses if guess.endswith(("s", "ing")) and _has_known_stem(guess, lexicon))
    guess = next(whole_words, None) or next(inflections, None)
    return [guess] if guess else []


def _guesses(word: str) -> Iterator[str]:
    """What may have been meant, likeliest first. People seldom get the first letter wrong."""
    yield _DRAWN_OUT.sub(r"\1\1", word)
    yield _DRAWN_OUT.sub(r"\1", word)
    if repeated := _REPEATED_SYLLABLE.fullmatch(word):
        yield repeated[1]
    cuts = [(word[:cut], word[cut:]) for cut in range(1, len(word) + 1)]
    if len(word) >= MIN_LETTERS_TO_SWAP:
        yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1)
    if len(word) >= MIN_LETTERS_TO_EDIT - 1:
        yield from (head + letter + tail for head, tail in cuts for letter in string.ascii_lowercase)
    if len(word) >= MIN_LETTERS_TO_EDIT:
        yield from (head + tail[1:] for head, tail in cuts)
        yield from (head + letter + tail[1:] for head, tail in cuts for letter in string.ascii_lowercase)
        # Doubling the wrong letter is two edits but one slip: "vaccum".
        yield from (
            head + tail[1:place] + tail[place] + tail[place:]
            for head, tail in cuts
            if tail[:1] == head[-1]
            for place in range(1, len(tail))
        )
