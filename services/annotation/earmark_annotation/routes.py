"""The annotation service's REST API: signing in, tokens and votes."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from earmark_annotation import issuing, voting
from earmark_annotation.schemas import IssuedToken, NewToken, NewVote, Token, Vote
from earmark_core.errors import NotSignedInError
from earmark_core.http.access import Contributor, Owner, Visitor, check_same_origin, resources_of
from earmark_core.http.parameters import Provided
from earmark_core.revocation import check_not_revoked
from earmark_core.text import Text
from earmark_core.tokens import Caller

router = APIRouter()

COOKIE_LIFETIME_S = 30 * 86400


class SignIn(BaseModel):
    token: Text


def _set_cookie(request: Request, response: Response, token: str) -> Caller:
    resources = resources_of(request)
    caller = resources.signer.verify(token)
    check_not_revoked(resources.database, caller)
    secure = request.url.scheme == "https"
    response.set_cookie(resources.signer.cookie_name, token, COOKIE_LIFETIME_S, secure=secure, httponly=True)
    return caller


@router.get("/signin", tags=["access"], status_code=303, response_class=RedirectResponse)
def follow_signin_link(request: Request, token: Text) -> Response:
    """Sets the cookie, and goes on to the app, which asks for a token if this one is no good."""
    response = RedirectResponse("/", 303, {"cache-control": "no-store"})
    with suppress(NotSignedInError):
        _set_cookie(request, response, token)
    return response


@router.post("/session", tags=["access"])
def sign_in(body: SignIn, request: Request, response: Response) -> Caller:
    """Keeps a token in a cookie, for browsers."""
    check_same_origin(request)
    return _set_cookie(request, response, body.token.strip())


@router.get("/session", tags=["access"])
def get_session(caller: Visitor) -> Caller:
    return caller


@router.delete("/session", tags=["access"], status_code=204)
def sign_out(resources: Provided, response: Response) -> None:
    response.delete_cookie(resources.signer.cookie_name)


@router.post("/tokens", tags=["access"], status_code=201)
def issue_token(body: NewToken, resources: Provided, _: Owner) -> IssuedToken:
    return issuing.issue_token(resources, body)


@router.get("/tokens", tags=["access"])
def list_tokens(resources: Provided, _: Owner) -> list[Token]:
    return issuing.list_tokens(resources)


@router.delete("/tokens/{token_id}", tags=["access"], status_code=204)
def revoke_token(token_id: Text, resources: Provided, _: Owner) -> None:
    issuing.revoke_token(resources, token_id)


@router.post("/votes", tags=["votes"], status_code=201)
def cast_vote(body: NewVote, resources: Provided, caller: Contributor) -> Vote:
    """Say whether a class is heard in a stretch. Vote again to change your answer; `unsure` withdraws it."""
    return voting.cast_vote(resources.database, caller, body)


@router.get("/votes", tags=["votes"])
def list_own_votes(
    recording_id: Annotated[list[Text], Query(max_length=1000)], resources: Provided, caller: Visitor
) -> list[Vote]:
    """Your current votes on these recordings."""
    return voting.list_own_votes(resources.database, caller, recording_id)
