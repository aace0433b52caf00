"""One description of a recording, from whatever tags its files carry."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

MAX_FIELDS = 200
MAX_VALUE_LENGTH = 4_000
MAX_NAME_LENGTH = 200

TITLE_FIELDS = ("title", "ixml.fxname", "ixml.songtitle")
DESCRIPTION_FIELDS = (
    *("description", "comment", "subject", "synopsis", "isbj"),
    *("bext.description", "ixml.description", "ixml.note", "ixml.notes", "ixml.mediacomment", "ixml.user"),
)
TAG_FIELDS = (
    *("keywords", "ikey", "tags", "genre", "album", "grouping"),
    *("ixml.keywords", "ixml.category", "ixml.subcategory", "ixml.project", "ixml.scene", "ixml.location_name"),
    "ixml.track_name",
)
CREATOR_FIELDS = ("artist", "author", "album_artist", "composer", "ixml.recengineer", "bext.originator")
LICENCE_FIELDS = ("license", "licence")

CREATIVE_COMMONS = re.compile(
    r"(?:creativecommons\.org/licenses/|\bcc[ -])(?P<terms>by(?:[ -](?:nc|nd|sa)\b)*)\b(?:[ /-](?P<version>\d\.\d))?",
    re.I,
)
CC0 = re.compile(r"publicdomain/zero|\bcc0\b", re.I)


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str
    tags: list[str]
    creator: str
    licence: str
    recorded_at: str


def clean_tags(tags: Mapping[str, str]) -> dict[str, str]:
    """Lower-case names, bounded values, and no NUL, which PostgreSQL can't hold."""
    cleaned = ((_clean(name.lower(), MAX_NAME_LENGTH), _clean(text, MAX_VALUE_LENGTH)) for name, text in tags.items())
    return dict([(name, text) for name, text in cleaned if text][:MAX_FIELDS])


def _clean(text: str, length: int) -> str:
    return text[:length].replace("\0", " ").strip()


def describe(copies: Sequence[Mapping[str, str]], file_stem: str) -> Metadata:
    """Merge the tags of a recording's copies. Where only one value fits, the first copy's wins."""

    def values(fields: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(tags[field] for tags in copies for field in fields if field in tags))

    def first(fields: Sequence[str]) -> str:
        return next(iter(values(fields)), "")[:MAX_NAME_LENGTH]

    tags = (tag.strip() for text in values(TAG_FIELDS) for tag in re.split("[;,]", text))
    stated_licence = " ".join(values((*LICENCE_FIELDS, "copyright")))
    return Metadata(
        title=first(TITLE_FIELDS) or file_stem,
        description="\n".join(values(DESCRIPTION_FIELDS))[:MAX_VALUE_LENGTH],
        tags=list(dict.fromkeys(filter(None, tags)))[:MAX_FIELDS],
        creator=first(CREATOR_FIELDS),
        licence=_name_licence(stated_licence) or first(LICENCE_FIELDS),
        recorded_at=f"{first(['bext.date'])} {first(['bext.time'])}".strip() or first(("date", "creation_time")),
    )


def _name_licence(text: str) -> str:
    """One spelling for each Creative Commons licence, so that a filter finds them all."""
    if match := CREATIVE_COMMONS.search(text):
        return f"CC {match['terms'].upper().replace(' ', '-')} {match['version'] or ''}".strip()
    return "CC0" if CC0.search(text) else ""
