"""What the annotation service takes from its callers and tells them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from earmark_core.roles import Role
from earmark_core.segments import Seconds
from earmark_core.text import Text

Answer = Literal["predominant", "present", "unsure", "absent"]


class NewVote(BaseModel):
    recording_id: Text
    start_s: Seconds
    end_s: Seconds
    class_id: Text
    answer: Answer


class Vote(NewVote):
    id: int
    person_id: str
    role: Role
    cast_at: datetime


class NewToken(BaseModel):
    role: Role
    name: Text = ""


class Token(BaseModel):
    id: str
    name: str
    role: Role
    person_id: str
    created_at: datetime


class IssuedToken(Token):
    """`token` is shown this once."""

    token: str
