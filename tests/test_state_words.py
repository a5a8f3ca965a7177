"""The state panel in Japanese and Chinese, for whatever a skill can read from a message."""

import importlib
import re

import pytest

from agent.loader import load
from agent.reading.path import new_leg
from agent.skills.interview.bank import bank
from agent.skills.music.songs.vocabulary import TAGS
from agent.skills.talk import practice
from pages.widgets import requests, route, session, state_panel, terms

REQUESTS = """
applications.prompt:News care.own_words:Words companies.request:Request companies.search.query:Change
companies.search.reading:Request deadlines.files.asking:Wanted deadlines.prompt:Steps drafts.request:Request
interview.request:Start interview.request:Move music.reading:Request music.skill:ByRules
research.reading:ReadingWithAnswer talk.files:Subject talk.request:Talk undo.skill:Request
"""


@pytest.fixture(params=["ja", "zh"], autouse=True)
def interface(request, monkeypatch):
    for module in (session, terms, route):
        monkeypatch.setattr(module, "language", lambda: request.param)
    for module in (route, state_panel):
        monkeypatch.setattr(module, "intent_title", lambda _: "会話")


def english(html):
    return set(re.findall(r"[a-z_]{2,}", re.sub(r"<[^>]*>|&\w+;", " ", html)))


def fullest(schema, definitions):
    """Every field filled, with all of the values that it can have."""
    if "$ref" in schema:
        return fullest(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "properties" in schema:
        return {name: fullest(each, definitions) for name, each in schema["properties"].items()}
    if inner := schema.get("items") or schema.get("anyOf", [None])[0]:
        return fullest(inner, definitions)
    return schema.get("enum") or (schema.get("type") == "boolean" or "語")


@pytest.mark.parametrize("name", REQUESTS.split())
def test_a_request_as_read_has_no_english(name):
    module, model = name.split(":")
    schema = getattr(importlib.import_module(f"agent.skills.{module}"), model).model_json_schema()
    leg = new_leg("会話", "", "model") | {"request": fullest(schema, schema.get("$defs", {})), "read_by": "model"}
    assert english(requests.html([leg])) == set()


def test_what_skills_keep_has_no_english():
    keys = {key.name: key for skill in load() for key in skill.state}
    kept = {
        "applications": [{"company": "ソニー", "stage": "first_interview", "next": None}],
        "practice_asked": {topic: [0] for topic in practice.topics()},
        "last_interview": {"company": "", "total": 5, "topics": list(bank()["questions"]), "deep": False},
        "company_search": {"industries": ["banking"], "limits": [{}], "sort": "overtime_hours", "descending": True},
        "role_play": {"role": "店員"},
    }
    assert english("".join(state_panel._items(keys[name], None, value) for name, value in kept.items())) == set()
    assert english(state_panel._context("anxious", "music.recommend")) == set()
    assert english(" ".join(terms.value("tags", tag) for tag in TAGS)) == set()


def test_a_users_own_word_is_not_taken_for_a_term():
    assert terms.value("title", "test") == "test"


def test_a_models_english_reason_is_left_to_the_inspector():
    chosen = {"intent": "talk", "reason": "casual small talk", "decided_by": "model"}
    assert english(route.reason(chosen)) == set()
    assert "casual small talk" in route.reason(chosen, with_original=True)
    assert english(route.reason(chosen | {"reason": "An interview is running, so this is an answer."})) == set()
