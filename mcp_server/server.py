"""Gathers the tools: each subpackage has a `tools.py` with `register(server)`."""

import hmac
import importlib
import pkgutil
from pathlib import Path

from fastmcp import FastMCP
from fastmcp.server.auth import AccessToken, TokenVerifier


class BearerToken(TokenVerifier):
    def __init__(self, token: str) -> None:
        super().__init__()
        self._token = token.encode()

    async def verify_token(self, token: str) -> AccessToken | None:
        known = hmac.compare_digest(token.encode(), self._token)
        return AccessToken(token=token, client_id="madoguchi", scopes=[]) if known else None


def build_server(auth: TokenVerifier | None = None) -> FastMCP:
    server = FastMCP("madoguchi", auth=auth, mask_error_details=True)
    for package in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if package.ispkg:
            importlib.import_module(f"{__package__}.{package.name}.tools").register(server)
    return server
