"""The server, and what stands between a client and every tool."""

import hmac
from typing import Any

import pydantic
from fastmcp import FastMCP
from fastmcp.exceptions import ValidationError
from fastmcp.server.auth import AccessToken, TokenVerifier
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext

from .gather import gather
from .journals import Sweeping
from .refusal import Refusal, RefusalCodes
from .sharing import FairShares


class BearerToken(TokenVerifier):
    def __init__(self, token: str) -> None:
        super().__init__()
        self._token = token.encode()

    async def verify_token(self, token: str) -> AccessToken | None:
        known = hmac.compare_digest(token.encode(), self._token)
        return AccessToken(token=token, client_id="madoguchi", scopes=[]) if known else None


class PlainArgumentErrors(Middleware):
    """Names each wrong argument. Pydantic's own text also quotes the values, which can be private."""

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        try:
            return await call_next(context)
        except ValidationError as error:
            if not isinstance(error.__cause__, pydantic.ValidationError):
                raise
            wrong = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.__cause__.errors()[:5])
            raise Refusal("bad_arguments", f"Wrong arguments for {context.message.name}. {'; '.join(wrong)}.") from None


class UncheckedResults(Middleware):
    """The SDK checks a tool's whole output schema anew at each call, which takes many times as long as the call.

    It passes on a result that has `meta` as it is. The agent checks each result against the type behind that schema.
    """

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        result = await call_next(context)
        result.meta = result.meta or {}
        return result


def build_server(auth: TokenVerifier | None = None) -> FastMCP:
    middleware = [FairShares(), UncheckedResults(), RefusalCodes(), PlainArgumentErrors(), Sweeping()]
    server = FastMCP("madoguchi", auth=auth, middleware=middleware, mask_error_details=True, on_duplicate="error")
    gather(server)
    return server
