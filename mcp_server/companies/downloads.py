"""The three services that figures are fetched from."""

import datetime as dt
import json
import logging
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zoneinfo import ZoneInfo

import httpx

from agent.capped import paced

from .. import bodies
from ..config import setting, web_allowed
from . import cells, store
from .catalogue import Record
from .files import BadFile
from .filing import years_and_months
from .importer import Report, import_file, read_file
from .jobs import Job, ServiceError
from .layouts import Cells, Skip
from .registry import Employer, registry
from .schema import SHARED

POSITIVEDB = "https://positive-ryouritsu.mhlw.go.jp/positivedb/opendata/download_nb.html?w=99"
EDINET = "https://api.edinet-fsa.go.jp/api/v2"
JFINANCE = "https://query1.jfnc.org/jf/v1"
MAX_DOWNLOAD = 200 * 1024**2
MAX_JSON = 10 * 1024**2
MAX_SECONDS = 900
YEAR = 372
RETRIES = 4
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Madoguchi)", "Accept-Language": "ja"}


def edinet_key() -> str:
    return setting("EDINET_API_KEY")


def _without_key(record: logging.LogRecord) -> bool:
    return "Subscription-Key" not in record.getMessage()


def _stopped() -> ServiceError:
    return ServiceError("The download was far larger or slower than expected and was stopped.")


@contextmanager
def _client(service: str, timeout: float = 60, most: int = MAX_DOWNLOAD) -> Iterator[httpx.Client]:
    if not web_allowed():
        raise ServiceError("MADOGUCHI_WEB is off, so nothing is downloaded. Import a file instead.")
    logging.getLogger("httpx").addFilter(_without_key)  # It logs each address, and EDINET's carry the key.
    try:
        with httpx.Client(
            headers=_HEADERS, timeout=timeout, follow_redirects=True, event_hooks=bodies.hooks(most)
        ) as client:
            yield client
    except bodies.Oversized:
        raise _stopped() from None
    except httpx.TimeoutException:
        raise ServiceError(f"{service} did not answer in time. Try again later.") from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise ServiceError(
            f"{service} could not be reached, or broke off. Check the connection and try again."
        ) from None


def _save_body(response: httpx.Response, file: IO[bytes], progress: Callable[[float], None]) -> None:
    length, deadline = response.headers.get("Content-Length", ""), time.monotonic() + MAX_SECONDS
    total = int(length) if length.isdecimal() and int(length) else 12 * 1024**2
    for chunk in response.iter_bytes():
        file.write(chunk)
        progress(min(response.num_bytes_downloaded / total, 0.99))
        if time.monotonic() > deadline:
            raise _stopped()


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def positivedb(job: Job, now: dt.datetime) -> Report:
    url = setting("MADOGUCHI_POSITIVEDB_URL", POSITIVEDB)
    job.advance("downloading", 0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "positivedb.zip"
        with _client("The ministry's site") as client, client.stream("GET", url) as response, path.open("wb") as file:
            _save_body(response, file, lambda fraction: job.advance("downloading", fraction))
        if response.status_code != 200 or not _is_zip(path):
            answer = "a page instead of the file" if response.status_code == 200 else f"HTTP {response.status_code}"
            raise ServiceError(
                f"The ministry's site answered with {answer}; it is known to refuse addresses outside Japan. "
                f"Download {POSITIVEDB} in a browser and import that file."
            )
        return import_file(SHARED, path, "download", now, job.reading)


class _Edinet:
    def __init__(self, client: httpx.Client, job: Job, folder: Path) -> None:
        self._client, self._job, self.path = client, job, folder / "reply"
        self._interval = float(setting("MADOGUCHI_EDINET_INTERVAL", "1"))

    def get(self, route: str, **query: str) -> dict[str, Any] | None:
        """The JSON reply, empty for a ZIP (left at `path`), or None if there is no such thing."""
        url = setting("MADOGUCHI_EDINET_URL", EDINET).rstrip("/") + route
        for attempt in range(RETRIES):
            self._job.pause(self._interval * 4**attempt)
            parameters = {**query, "Subscription-Key": edinet_key()}
            with self._client.stream("GET", url, params=parameters) as response, self.path.open("wb") as file:
                _save_body(response, file, lambda _: self._job.pause(0))
            if response.status_code == 200 and _is_zip(self.path):
                return {}
            if self.path.stat().st_size > MAX_JSON:
                raise _stopped()
            try:
                body = dict(json.loads(self.path.read_bytes()))
                # Errors come as HTTP 200, in three spellings.
                status = body.get("StatusCode") or body.get("statusCode") or body["metadata"]["status"]
            except (ValueError, TypeError, KeyError, RecursionError):
                body, status = {}, "an unreadable reply"
            status = str(status if response.status_code == 200 else response.status_code)
            if status in ("200", "404"):
                return body if status == "200" else None
            if status in ("401", "403"):
                raise ServiceError("EDINET refused the key. Check EDINET_API_KEY.")
            if status != "429" and not status.startswith("5"):
                break
        cause = "is limiting requests" if status == "429" else f"answered with {status[:40]}"
        raise ServiceError(f"EDINET {cause}. What was fetched is kept; start again later to go on.")


def _days(today: dt.date, wanted: Sequence[Employer]) -> list[dt.date]:
    """EDINET lists filings by day only. Reports are due three months after the year's end, so those days come first."""
    days = [day for back in range(YEAR) if (day := today - dt.timedelta(back)).weekday() < 5]
    months = [int(match[1]) for employer in wanted if (match := re.match(r"(\d+)月", employer.year_end))]
    return sorted(days, key=lambda day: not any((day.month - month) % 12 == 3 for month in months))


def edinet(job: Job, today: dt.date, wanted: Sequence[Employer]) -> Report:
    """The latest annual report of each of `wanted`, or of every listed company. A second run skips what it has."""
    missing = {employer.edinet_code for employer in wanted or registry().by_ticker.values()}
    report, days, total = Report(sources=["edinet_filing"]), _days(today, wanted), len(missing)
    with _client("EDINET") as client, tempfile.TemporaryDirectory() as folder:
        service = _Edinet(client, job, Path(folder))
        for done, day in enumerate(days):
            if not missing:
                break
            job.advance("listing", max(done / len(days), 1 - len(missing) / total))
            for row in (service.get("/documents.json", date=day.isoformat(), type="2") or {}).get("results") or []:
                annual = (
                    str(row.get("docTypeCode")) == "120" and str(row.get("csvFlag")) == "1" and not row.get("fundCode")
                )
                if annual and str(row.get("withdrawalStatus") or 0) == "0" and row.get("edinetCode") in missing:
                    missing.remove(row["edinetCode"])
                    job.advance("downloading", max(done / len(days), 1 - len(missing) / total))
                    _fetch_filing(service, row, report)
    if missing:
        names = ", ".join(employer.name for employer in wanted if employer.edinet_code in missing)
        report.notes.append(f"No annual report of the past year was found for {names or f'{len(missing)} companies'}.")
    return report


def _fetch_filing(service: _Edinet, row: dict[str, Any], report: Report) -> None:
    code, document = row["edinetCode"], re.sub(r"\W", "", str(row.get("docID")))[:20]
    if any(r.source == "edinet_filing" and r.document == document for r in store.records_with_ids(SHARED, [code])):
        report.taken += 1
        return
    cover = {"code": code, "period": str(row.get("periodEnd") or ""), "document": document}
    try:
        if service.get(f"/documents/{document}", type="5") != {}:
            raise BadFile("EDINET has no CSV of it")
        found = [record for _, record in read_file(SHARED, service.path, report, lambda _: None, **cover)]
    except BadFile as error:
        report.skip(document, Skip("no_figures", str(error)))
        return
    report.taken += len(found)
    report.changed += store.save(SHARED, "edinet_filing", "download", found)


def jfinance(user: str, employer: Employer) -> int:
    """Kept for this user alone: they chose to trust the server, and what they looked up is their business."""
    symbol = f"{employer.ticker}.T" if employer.ticker else employer.edinet_code
    url = f"{setting('MADOGUCHI_JFINANCE_URL', JFINANCE).rstrip('/')}/ticker/{symbol}/employees"
    with _client("jfinance", timeout=8, most=MAX_JSON // 10) as client:
        response = client.get(url, params={"lang": "ja-JP", "region": "JP"})
    if response.status_code == 404:
        return 0
    if response.status_code != 200:
        cause = "is limiting requests" if response.status_code == 429 else f"answered HTTP {response.status_code}"
        raise ServiceError(f"jfinance {cause}. Try again later.")
    try:
        rows = (response.json()["result"] or {}).get("rows") or []
        found = [_jfinance_record(employer, row) for row in paced(rows)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ServiceError("jfinance sent a reply that could not be read.") from None
    return store.save(user, "jfinance", "download", [record for record in found if record.as_of and record.figures])


def _day(seconds: str) -> str:
    """UNIX seconds as a day in Japan, which is right whether they mark midnight there or in UTC."""
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?", seconds):
        return dt.datetime.fromtimestamp(float(seconds), ZoneInfo("Asia/Tokyo")).date().isoformat()
    return "" if seconds == "0" else cells.date(seconds)


def _jfinance_record(employer: Employer, row: dict[str, Any]) -> Record:
    def text(name: str) -> str:
        value = row.get(name)
        value = value.get("raw") if isinstance(value, dict) else value
        return "" if value is None else str(value)

    reader = Cells({}, [])
    figures = reader.figure("average_salary", text("averageAnnualSalary"))
    figures += reader.figure("employees", text("employees"))
    figures += reader.figure("group_employees", text("consolidatedEmployees"))
    for metric, stem in (("average_age", "averageAge"), ("average_tenure", "averageLengthOfService")):
        figures += years_and_months(reader, metric, text(f"{stem}Years"), text(f"{stem}Months"))
    period = _day(text("periodEnd")) or cells.date(text("fiscalYear"))
    document = text("documentId")[:20]
    return Record(
        employer.id, "jfinance", figures, period, employer.name, employer.edinet_code, as_of=period, document=document
    )
