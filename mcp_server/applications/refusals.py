"""Why an application tool refuses. A caller reads the code, and may say it in the user's language."""

from agent.tools.rerun import CHANGED_SINCE

from .. import refusal

_MESSAGES = {
    "no_company": "An application needs a company name of 1 to 100 characters, and a posting of at most 100.",
    "missing": "There is no such application on the board. Check the list.",
    "which": "There are several applications at that company. Name the posting.",
    "duplicate": "There is an application for that company and posting already. Give the posting another name.",
    "no_day": "That step has no day yet. Give the day with the time.",
    "long_notes": "The notes are over 20,000 characters. Shorten them.",
    "changed_since": CHANGED_SINCE.en,
    "too_many": "The limit of 1,000 applications is reached. Remove some that have ended.",
    "too_large": "The file is over 5 MB. Save only the sheet with your applications.",
    "too_slow": "The file takes too long to read. Leave out columns, or import its rows in parts.",
    "no_table": "No rows were found under a column of company names. Head it 企業名, Company or 公司.",
    "bad_file": "The file cannot be read as a table. Save it again as CSV or xlsx.",
}


class Refusal(refusal.Refusal):
    def __init__(self, code: str, message: str = "") -> None:
        super().__init__(code, message or _MESSAGES[code])
