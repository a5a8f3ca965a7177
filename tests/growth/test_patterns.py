"""Every regular expression of ours runs in linear time. `python -m benchmarks.growth.patterns` looks harder."""

import re
import signal

import pytest

from benchmarks.growth.collecting import Use, collect
from benchmarks.growth.patterns import findings

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that counts CPU time")

WORSE = {
    r"(?:\s*期限[\s:]*)*明日": "search",
    r"(?:会社|[\d,年月日]+)+": "fullmatch",
    r"^我(?:刚刚|刚|也)*住在": "search",
    r"(?:今日|今|日)+$": "match",
    r"\s*x": "search",
    r"\d+年": "search",
    r"begin.*?end": "search",
    r"<[^>]*+>": "finditer",
    r"\b[\w.]+@": "search",
    r"\bmark\b(?=.*undone)": "search",
    r"(?ms)^BEGIN$.*^END$": "search",
    r"name=\s*(.*?)\s*": "fullmatch",
}
LINEAR = {
    r"\s*y": "match",
    r"(?<!\d)\d++年": "search",
    r"begin.{0,200}?end": "search",
    r"<[^<>]*>": "finditer",
    r"(?:会社|[\d,年月日])+": "fullmatch",
}


@pytest.fixture(scope="module")
def ours():
    return collect()


def test_no_group_is_repeated_possessively(ours):
    """Python matches `(?:ab?c)*+` wrongly before 3.11.5, and may crash on it before 3.12.8. Write `(?>(?:ab?c)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    assert [use.where for use in ours[0] if possessive.search(str(use.pattern.pattern))] == []


def test_no_pattern_of_ours_is_worse_than_linear(ours):
    uses, unknown = ours
    assert not unknown, "Make these patterns from constants, tables and re.escape, so that they can be checked."
    assert {use.where.partition("/")[0] for use in uses} >= {"agent", "mcp_server", "pages"}
    assert [str(finding) for finding in findings(uses)] == []


def test_the_fuzzer_tells_exponential_and_quadratic_patterns_from_linear_ones():
    uses = [Use(re.compile(pattern), how, "here") for pattern, how in (WORSE | LINEAR).items()]
    assert {finding.use.pattern.pattern for finding in findings(uses)} == set(WORSE)


SOURCE = """
import functools, pathlib, re, tomllib

ANCHORED, UNUSED = re.compile("a+"), [("kind", re.compile("b+"))]
TABLE = {"one": "c+", "two": "d+"}

@functools.cache
def listed() -> dict:
    return tomllib.loads(pathlib.Path(__file__).with_name("cues.toml").read_text())

def has(pattern, text):
    return re.search(pattern, text)

def read(text, name, ask):
    ANCHORED.match(text)
    [re.fullmatch(each, text) for each in TABLE.values()]
    re.sub(listed()[name], "", text)
    has(f"{re.escape(name)}f+", text)
    re.split(ask(), text)
"""


def test_a_new_pattern_is_found_wherever_it_stands(tmp_path, monkeypatch):
    (package := tmp_path / "newcomer").mkdir()
    (package / "rules.py").write_text(SOURCE)
    (package / "cues.toml").write_text("cue = 'e+'")
    monkeypatch.syspath_prepend(tmp_path)
    uses, unknown = collect(tmp_path, ["newcomer"])
    assert {use.pattern.pattern: use.how for use in uses} == {
        "a+": "match",
        "b+": "finditer",
        "c+": "fullmatch",
        "d+": "fullmatch",
        "e+": "finditer",
        "wordf+": "search",
    }
    assert unknown == ["newcomer/rules.py:19"]
