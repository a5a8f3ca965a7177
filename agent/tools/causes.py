"""Turns what went wrong with a connection into a cause and a remedy."""

from pathlib import Path

import anyio
import httpx
from mcp import McpError
from mcp.types import CONNECTION_CLOSED

from .server_config import ServerConfig

_CLOSED = (anyio.ClosedResourceError, anyio.BrokenResourceError, anyio.EndOfStream, ConnectionError)


def is_lost(error: BaseException) -> bool:
    """Whether the session is gone, as opposed to one request being refused."""
    if isinstance(error, McpError):
        closed = error.error.code == CONNECTION_CLOSED and error.error.message == "Connection closed"
        return closed or _is_forgotten(error)
    return isinstance(error, _CLOSED)


def explain(error: BaseException, config: ServerConfig, last_message: str = "") -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = _cause(error, config)
    if last_message:
        cause += f" Its last message: {last_message}"
    return config.mask(cause)


def _is_forgotten(error: BaseException) -> bool:
    """The SDK reports HTTP 404 so."""
    return isinstance(error, McpError) and error.error.message == "Session terminated"


def _cause(error: BaseException, config: ServerConfig) -> str:
    if isinstance(error, TimeoutError | httpx.TimeoutException):
        return "It did not answer in time. Check that it is an MCP server and that the transport is right."
    if isinstance(error, httpx.HTTPStatusError):
        status = error.response.status_code
        if status in {401, 403}:
            return f"It refused the token (HTTP {status}). Check the Authorization header."
        return f"It answered HTTP {status}. Check the address and the transport (http or sse)."
    if _is_forgotten(error):
        return "It answered HTTP 404: it was restarted, or the address has the wrong path."
    if isinstance(error, httpx.ConnectError):
        return f"Could not connect to {config.describe()['url']} ({error}). Check that the server is running."
    if is_lost(error) or isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError):
        return "Its process ended." if config.transport == "stdio" else "The connection was closed."
    if isinstance(error, OSError) and config.transport == "stdio":
        if config.cwd and not Path(config.cwd).is_dir():
            return f"Its working folder {config.cwd} does not exist."
        if isinstance(error, FileNotFoundError):
            return f"The command {config.command} was not found. Install it, or give its full path."
        return f"The command {config.command} could not be run: {error.strerror}."
    return f"{type(error).__name__}: {config.mask(str(error)).partition(chr(10))[0][:300]}"
