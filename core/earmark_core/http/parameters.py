"""Route parameters that several services share."""

from typing import Annotated

from fastapi import Depends, Query, Request

from earmark_core.http.access import resources_of
from earmark_core.service import Resources


async def _resources(request: Request) -> Resources:
    return resources_of(request)


Provided = Annotated[Resources, Depends(_resources)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
