"""Who is asking."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from ..assistant import Assistant
from ..runtime.validation import check_user_id
from ..settings import LOCAL_USER
from ..storage.threads import Thread


class Body(BaseModel):
    user_id: str | None = None


class Caller:
    def __init__(self, assistant: Assistant, in_query: str | None) -> None:
        self.assistant, self._in_query = assistant, in_query

    def user(self, body: Body | None = None) -> str:
        """From the body, else the query. Each route asks once, which counts toward that user's rate."""
        named = (body.user_id if body else None, self._in_query)
        user_id = next((name for name in named if name is not None), LOCAL_USER)
        check_user_id(user_id)
        self.assistant.rate_limit.spend(user_id)
        return user_id

    def thread(self, thread_id: str, body: Body | None = None) -> Thread:
        return self.assistant.thread(self.user(body), thread_id)


async def _caller(request: Request, user_id: Annotated[str | None, Query()] = None) -> Caller:
    assistant: Assistant = request.app.state.assistant()
    assistant.wake()
    return Caller(assistant, user_id)


From = Annotated[Caller, Depends(_caller)]
