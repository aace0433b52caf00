"""Reading the settings, with a plain message for a bad one."""

import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_settings import SettingsError

from earmark_core.errors import EarmarkError
from earmark_core.settings import Settings

SomeSettings = TypeVar("SomeSettings", bound=Settings)


def load_settings(library: str | os.PathLike[str] | None = None) -> Settings:
    return read_settings(Settings) if library is None else read_settings(Settings, library=Path(library))


def read_settings(kind: type[SomeSettings], **given: Any) -> SomeSettings:
    try:
        settings = kind(**given)
    except ValidationError as error:
        problems = (f"EARMARK_{str(problem['loc'][0]).upper()}: {problem['msg']}." for problem in error.errors())
        raise EarmarkError(" ".join(problems)) from error
    except SettingsError as error:
        raise EarmarkError(f"A setting is not valid JSON: {error}.") from error
    return settings.model_copy(update={"library": settings.library.expanduser().absolute()})
