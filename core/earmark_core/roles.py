"""What a person may do."""

from enum import StrEnum


class Role(StrEnum):
    """Each role may do all that those before it may."""

    VISITOR = "visitor"
    CONTRIBUTOR = "contributor"
    CURATOR = "curator"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)
