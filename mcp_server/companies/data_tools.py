"""The tools that bring figures in, say what is loaded, and remove it."""

import datetime as dt
import re
import shutil
import time
from typing import Annotated, Literal

from fastmcp import FastMCP
from pydantic import Field

from agent.skills.companies.tools import Changed, Load, Status

from ..config import current_time, current_timezone, current_user, home, web_allowed
from ..refusal import Refusal
from . import downloads, jobs, search, store
from .catalogue import SOURCES
from .importer import Report, import_file
from .jobs import Job, ServiceError
from .names import one_employer
from .registry import registry
from .results import Name
from .schema import SHARED

REFETCH_AFTER = 24 * 3600
_fetched: dict[tuple[str, str], float] = {}


def register(server: FastMCP) -> None:
    for reading in (company_data_status, company_job):
        server.tool(reading, annotations={"readOnlyHint": True, "openWorldHint": False})
    for writing in (set_jfinance, cancel_company_job, import_company_file):
        repeatable = writing is not import_company_file
        server.tool(
            writing, annotations={"destructiveHint": False, "idempotentHint": repeatable, "openWorldHint": False}
        )
    for fetching in (download_company_data, fetch_company_pay):
        server.tool(fetching, annotations={"destructiveHint": False, "idempotentHint": True, "openWorldHint": True})
    server.tool(forget_company_figures, annotations={"destructiveHint": True, "idempotentHint": True})


def company_data_status(with_industries: bool = False) -> Status:
    """Which figures on employers are loaded for this user, their imports and downloads, and which services are on.

    Args:
        with_industries: Also list the industries that a search can filter on.
    """
    user, zone = current_user(), current_timezone()
    return Status(
        list_date=registry().date,
        listed_companies=len({employer.id for employer in registry().by_id.values() if employer.listed}),
        loads=[
            Load(
                **load._asdict(),
                family=SOURCES[load.source],
                loaded_at=dt.datetime.fromtimestamp(load.changed_at, zone),
                shared=load.user_id == SHARED,
            )
            for load in store.loaded(user)
        ],
        jobs=[*jobs.of(user)[-10:]],
        industries=search.industries(user) if with_industries else [],
        web=web_allowed(),
        edinet_key=bool(downloads.edinet_key()),
        jfinance=store.uses_jfinance(user),
    )


def import_company_file(ticket: str, shared: bool = False) -> Job:
    """Starts importing a file that the Companies page or `madoguchi companies import` has handed in.

    It takes their ticket and never a path. Only the operator can share the figures with every user.

    Args:
        ticket: What the page or the command got for the file.
        shared: Show an official file's figures to every user.
    """
    user, now = current_user(), current_time()
    if shared and user != "local":
        raise Refusal(
            "operator_only", "Only the operator can share figures, with `madoguchi companies import --shared FILE`."
        )
    folder = home() / "inbox" / ticket
    path = next(folder.iterdir(), None) if re.fullmatch(r"[0-9a-f]{32}", ticket) and folder.is_dir() else None
    if path is None:
        raise Refusal(
            "no_such_ticket",
            "No file was handed in under this ticket. Use the Companies page or `madoguchi companies import FILE`; "
            "the tool server must have the same MADOGUCHI_HOME.",
        )

    def work(job: Job) -> Report:
        try:
            return import_file(SHARED if shared else user, path, path.name, now, job.reading)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    return jobs.start(user, "import", path.name, work)


def download_company_data(
    source: Literal["positivedb", "edinet"] = "positivedb",
    companies: Annotated[tuple[Name, ...], Field(max_length=50)] = (),
) -> Job:
    """Starts a download of public figures, which every user then sees. Follow it with `company_job`.

    positivedb: the ministry's overtime, leave and women's participation; no key.
    edinet: pay, age and tenure of `companies`, or of all listed ones (over an hour); needs EDINET_API_KEY.

    Args:
        source: Where to download from.
        companies: For edinet, the employers to fetch. Empty means all listed ones.
    """
    user, now = current_user(), current_time()
    if not web_allowed():
        raise Refusal("web_off", "MADOGUCHI_WEB is off, so nothing is downloaded. Import a file instead.")
    if source == "positivedb":
        return jobs.start(user, source, "女性の活躍推進企業データベース", lambda job: downloads.positivedb(job, now))
    if not downloads.edinet_key():
        raise Refusal("no_key", "EDINET needs a key, which is free. Set EDINET_API_KEY, or switch on jfinance.")
    wanted = [one_employer(user, name)[0] for name in companies]
    if others := [employer.name for employer in wanted if not employer.edinet_code]:
        raise Refusal("not_a_filer", f"No reports are filed with EDINET by {', '.join(others)}.")
    title = " ".join(["EDINET", *(employer.name for employer in wanted)])
    return jobs.start(user, source, title, lambda job: downloads.edinet(job, now.date(), wanted))


def company_job(id: str, wait_seconds: Annotated[float, Field(ge=0, le=20)] = 0) -> Job:
    """An import's or download's progress and, once it is done, the rows taken and skipped.

    Args:
        id: The job's id.
        wait_seconds: How long to wait for it to end.
    """
    return jobs.get(current_user(), id).wait(wait_seconds)


def cancel_company_job(id: str, discard: bool = False) -> Job:
    """Stops an import or download.

    Args:
        id: The job's id.
        discard: Also drop it from the list of jobs.
    """
    job = jobs.get(current_user(), id)
    job.cancel()
    ended = job.wait(20 if discard else 2)
    if discard:
        jobs.discard(job)
    return ended


def fetch_company_pay(name: Name) -> Changed:
    """Fetches an employer's pay, age and tenure from jfinance, at most once a day, if the user has switched it on."""
    user = current_user()
    if not store.uses_jfinance(user):
        raise Refusal("jfinance_off", "jfinance is off. The user can switch it on in the Companies page.")
    employer, _ = one_employer(user, name)
    if not employer.edinet_code or time.time() - _fetched.get((user, employer.id), 0) < REFETCH_AFTER:
        return Changed(records=0)
    try:
        changed = downloads.jfinance(user, employer)
    except ServiceError as error:
        raise Refusal("service_failed", str(error)) from None
    _fetched[user, employer.id] = time.time()
    return Changed(records=changed)


def set_jfinance(on: bool) -> Status:
    """Lets pay figures be fetched from jfinance, a private server that then learns which employers are looked up.

    Args:
        on: Whether this user allows it.
    """
    store.set_jfinance(current_user(), on)
    return company_data_status()


def forget_company_figures(source: str = "own", name: Name | None = None) -> Changed:
    """Removes what this user loaded from one source (`own` is their remarks and sheets), or only one employer's.

    Args:
        source: A source as `company_data_status` names it, or `own`.
        name: The employer, if not all.
    """
    user, sources = current_user(), ["chat", "sheet"] if source == "own" else [source]
    if sources[0] not in SOURCES:
        raise Refusal("no_such_source", f"There is no source {source!r}. The sources are: own, {', '.join(SOURCES)}.")
    employer = one_employer(user, name)[0] if name else None
    for key in [key for key in list(_fetched) if key[0] == user]:
        _fetched.pop(key, None)
    return Changed(records=sum(store.forget(user, each, employer) for each in sources))
