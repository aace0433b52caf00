"""Reading the settings, with a plain message for a bad one."""

import os
from pathlib import Path

from pydantic import ValidationError

from earmark_core.errors import EarmarkError
from earmark_core.settings import Settings


def load_settings(library: str | os.PathLike[str] | None = None) -> Settings:
    try:
        settings = Settings() if library is None else Settings(library=Path(library))
    except ValidationError as error:
        problems = (f"EARMARK_{str(problem['loc'][0]).upper()}: {problem['msg']}." for problem in error.errors())
        raise EarmarkError(" ".join(problems)) from error
    return settings.model_copy(update={"library": settings.library.expanduser().absolute()})
