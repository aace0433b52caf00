"""Errors whose message is written for the person who will read it."""


class EarmarkError(Exception):
    """A request that can't be carried out. The message names the cause."""

    http_status = 400


class NotSignedInError(EarmarkError):
    http_status = 401


class ForbiddenError(EarmarkError):
    http_status = 403


class NotFoundError(EarmarkError):
    http_status = 404


class ConflictError(EarmarkError):
    http_status = 409


class TooLargeError(EarmarkError):
    http_status = 413


class UnreadableAudioError(EarmarkError):
    http_status = 422


class UnavailableError(EarmarkError):
    """Something outside the request is missing, such as a drive or another service."""

    http_status = 503
