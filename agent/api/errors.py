"""Every failure leaves as `{error, detail}` with a fitting status."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ..errors import BadInput, MadoguchiError
from ..text.characters import storable

PREFIX = "/api/langgraph"
DOCS = f"{PREFIX}/docs"


class Problem(BaseModel):
    error: str
    detail: str
    session_id: str | None = Field(None, description="When a turn failed: its thread")
    turn: int | None = Field(None, description="When a turn failed: its number")


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The Host header is not allowed",
        401: "The Bearer token is missing or wrong",
        403: "REST is closed, or the request comes from another site",
        404: "No such thread or turn for this user",
        409: "The thread is busy, or has nothing to retry or approve",
        413: "The body is too large",
        422: "The input is not valid, or its Idempotency-Key was used for another request",
        429: "Too many requests",
        502: "The model or a tool failed; the message is kept, and can be retried",
        503: "The database is not available",
    }.items()
}


def problem(error: MadoguchiError) -> dict[str, Any]:
    return {"error": error.code, "detail": storable(str(error))}


def respond(error: MadoguchiError, **more: Any) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(error.status)
    return JSONResponse(problem(error) | more, error.status, headers)


def handle_errors(api: FastAPI) -> None:
    @api.exception_handler(MadoguchiError)
    async def ours(_: Request, error: MadoguchiError) -> JSONResponse:
        return respond(error)

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        # FastAPI's own answer repeats the input, which may be huge or hold a secret.
        causes = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors()[:3])
        return respond(BadInput(f"{'; '.join(causes)}. See {DOCS} for what this route takes, as application/json."))

    @api.exception_handler(HTTPException)
    async def http(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse(
            {"error": HTTPStatus(error.status_code).name.lower(), "detail": error.detail},
            error.status_code,
            error.headers,
        )
