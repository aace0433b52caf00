"""Each service keeps its own list of revoked tokens, so it never has to ask another."""

from earmark_core.bus.delivery import Subscription
from earmark_core.database import Database, insert_missing
from earmark_core.errors import NotSignedInError
from earmark_core.messages import TokenRevoked
from earmark_core.tables import revoked_tokens
from earmark_core.tokens import Caller


def follow_revocations(database: Database, service: str) -> Subscription:
    def remember(messages: list[TokenRevoked]) -> None:
        with database.write() as connection:
            insert_missing(connection, revoked_tokens, [{"id": message.token_id} for message in messages])

    return Subscription(f"{service}.revocations", (TokenRevoked,), remember)


def check_not_revoked(database: Database, caller: Caller) -> None:
    with database.read() as connection:
        if connection.execute(revoked_tokens.select().where(revoked_tokens.c.id == caller.token_id)).first():
            raise NotSignedInError("This token was revoked.")
