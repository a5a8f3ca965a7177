"""Who is asking."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from ..assistant import Assistant
from ..runtime.validation import check_user_id
from ..settings import LOCAL_USER
from ..storage.threads import Thread
from .fields import ignored_in
from .finishing import Finish


class Body(BaseModel):
    user_id: str | None = None


class Caller:
    def __init__(self, assistant: Assistant, in_query: str | None, finish: Finish) -> None:
        self.assistant, self.in_query, self.finish = assistant, in_query, finish

    def user(self, body: Body | None = None) -> str:
        """From the body, else the query. The first asking counts toward that user's rate."""
        if self.finish.user_id is None:
            named = (body.user_id if body else None, self.in_query)
            user_id = next((name for name in named if name is not None), LOCAL_USER)
            check_user_id(user_id)
            self.assistant.rate_limit.spend(user_id)
            if self.in_query not in (None, user_id):
                self.ignore(["?user_id"])
            self.finish.user_id = user_id
        return self.finish.user_id

    def ignore(self, names: list[str]) -> None:
        if names:
            self.finish.ignored += self.assistant.redact(names)

    def thread(self, thread_id: str, body: Body | None = None) -> Thread:
        return self.assistant.thread(self.user(body), thread_id)


async def _caller(request: Request, user_id: Annotated[str | None, Query()] = None) -> Caller:
    assistant: Assistant = request.app.state.assistant()
    caller = Caller(assistant, user_id, request.state.finish)
    caller.ignore(await ignored_in(request))
    assistant.wake()
    return caller


From = Annotated[Caller, Depends(_caller)]
