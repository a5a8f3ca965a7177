"""Made-up figures in the real formats, the company tools in memory, and the three services on loopback."""

import csv
import io
import json
import threading
import uuid
import zipfile
from contextlib import asynccontextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from fastmcp import Client, FastMCP

from agent.skills.companies.inbox import handed_in
from mcp_server.companies.registry import registry
from mcp_server.companies.tools import register
from mcp_server.config import USER_META, home

RATING, COMPARISON = "company.rating", "company.comparison"
# Six makers of cars and parts, best paid first.
TICKERS = ["7203", "7267", "7201", "7269", "7261", "7294"]


def maker(ticker):
    return registry().by_ticker[ticker]


def table(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def employees():
    header = "edinet_code,name,avg_salary,avg_age,avg_tenure,employees_nonconsolidated,period_end,doc_id"
    rows = [
        [maker(t).edinet_code, maker(t).name, 9_000_000 - n * 500_000, 40, 10 + n, 5000, "2026-03-31", f"S1{n}"]
        for n, t in enumerate(TICKERS)
    ]
    return table([header.split(","), *rows])


def prime(ticker, salary, staff):
    header = "edinet_code,name,is_holding,average_age_years,average_annual_salary_yen,employees_reporting_company"
    row = [maker(ticker).edinet_code, maker(ticker).name, "False", 40.6, salary, staff, "0.125", "2026-03-31"]
    other = [maker("6758").edinet_code, maker("6758").name, "True", 42, 11_000_000, 2000, "", "2026-03-31"]
    return table([[*header.split(","), "female_manager_ratio", "period_end"], row, other])


def history(ticker, salaries, staff=None):
    rows = [
        [maker(ticker).edinet_code, salary, staff[n] if staff else 1000, f"{2021 + n}-03-31"]
        for n, salary in enumerate(salaries)
    ]
    return table([["edinet_code", "avg_salary", "employees_nonconsolidated", "period_end"], *rows])


def wide(width, names, rows, encoding):
    """An official file: `names` and each row map a position to its text. Other headings repeat, as the real ones do."""
    return table(
        [[cells.get(at, "注" * (cells is names)) for at in range(width)] for cells in (names, *rows)], encoding
    )


def positivedb(*more):
    rows = [
        {0: maker(t).name, 1: maker(t).corporate_number, 7: "改行\nあり", 127: "対象正社員", 128: 30.5 - n * 4}
        | {222: "2026年3月時点", 235: "2026年06月26日"}
        for n, t in enumerate(TICKERS)
    ]
    return zipped({"99_utf8.csv": wide(236, {0: "企業名", 1: "法人番号"}, [*rows, *more], "utf-8")})


def filing(code, salary):
    about, parent = (
        "InformationAboutReportingCompanyInformationAboutEmployees",
        "CurrentYearInstant_NonConsolidatedMember",
    )
    rows = [
        ["要素ID", "項目名", "コンテキストID", "値"],
        ["jpdei_cor:EDINETCodeDEI", "", "FilingDateInstant", code],
        ["jpdei_cor:CurrentFiscalYearEndDateDEI", "", "FilingDateInstant", "2026-03-31"],
        [f"jpcrp_cor:AverageAnnualSalary{about}", "", parent, salary],
        [f"jpcrp_cor:AverageAgeYears{about}", "", parent, 40],
        [f"jpcrp_cor:AverageAgeMonths{about}", "", parent, 6],
        [f"jpcrp_cor:AverageLengthOfServiceYears{about}", "", parent, "－"],
        ["jpcrp_cor:NumberOfEmployees", "", "Prior1YearInstant", 1],
        ["jpcrp_cor:NumberOfEmployees", "", "CurrentYearInstant", 9000],
        ["jpcrp_cor:NumberOfEmployees", "", parent, 3000],
    ]
    report = table(rows, "utf-16", delimiter="\t")
    return zipped({"XBRL_TO_CSV/jpaud-aar.csv": table(rows[:2], "utf-16"), "XBRL_TO_CSV/jpcrp030000-asr.csv": report})


def conversation(assistant, user, *files):
    for content in files:
        with handed_in(assistant.settings.home, "file", io.BytesIO(content)) as ticket:
            job = assistant.call_tool(user, "import_company_file", ticket=ticket)
            assert assistant.call_tool(user, "company_job", id=job["id"], wait_seconds=20)["status"] == "done"
    thread = uuid.uuid4().hex

    def say(text, intent=None):
        outcome = assistant.chat(user, text, thread)
        assert outcome.status == "done", outcome.error
        assert outcome.intent == intent if intent else not outcome.intent.startswith("company.")
        return outcome.data

    say.state = lambda: assistant.state(assistant.thread(user, thread))
    say.replay = lambda turn, text=None: (
        assistant.travel.replay(assistant.thread(user, thread), turn, text=text).outcome.result().data
    )
    say.own = lambda name: {
        metric: figure["value"]
        for metric, figure in assistant.call_tool(user, "rate_company", name=name)["figures"].items()
        if figure["own"]
    }
    return say


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, /, user=None, **arguments):
        result = await self.client.call_tool_mcp(tool, arguments, meta={USER_META: user} if user else None)
        if result.isError:
            raise Refused(result.content[0].text)
        return result.structuredContent

    async def finish(self, job, user=None):
        while job["status"] == "running":
            job = await self("company_job", user, id=job["id"], wait_seconds=10)
        return job

    async def load(self, content, user=None, **arguments):
        with handed_in(home(), "file.csv", io.BytesIO(content)) as ticket:
            return await self.finish(await self("import_company_file", user, ticket=ticket, **arguments), user)

    async def figures(self, name, user=None):
        found = (await self("rate_company", user, name=name))["figures"]
        return {metric: figure["value"] for metric, figure in found.items()}


class Refused(Exception):
    pass


@cache
def _server():
    server = FastMCP("companies", mask_error_details=True)
    register(server)
    return server


@asynccontextmanager
async def company_tools():
    async with Client(_server()) as client:
        yield Tools(client)


class Services:
    """`answer(path, query)` gives a status and a body: bytes, or anything else as JSON."""

    def __init__(self):
        self.requests, self.answer = [], lambda path, query: (404, b"")
        services = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                services.requests.append(address.path)
                status, body = services.answer(address.path, dict(parse_qsl(address.query)))
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {f"MADOGUCHI_{name}_URL": url for name in ("POSITIVEDB", "EDINET", "JFINANCE")}
        self.env |= {"MADOGUCHI_WEB": "on", "MADOGUCHI_EDINET_INTERVAL": "0", "NO_PROXY": "127.0.0.1"}
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
