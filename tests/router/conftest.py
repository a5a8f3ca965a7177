"""The real example files under skills that do nothing, so that only the router is tested."""

import os
from types import SimpleNamespace

import pytest

from agent.graph import load_skills
from agent.models.embeddings import Embedder
from agent.phrase import Phrase
from agent.router import Router
from agent.settings import Settings
from agent.skill import Skill


@pytest.fixture(scope="session")
def skill():
    def make(intent, *examples, **more):
        return Skill(intent, Phrase.same(intent), f"It is about {intent}.", examples, run=None, **more)

    return make


@pytest.fixture(scope="session")
def skills(skill):
    return [skill(each.intent, fallback=each.fallback, example_file=each.example_file) for each in load_skills()]


@pytest.fixture(scope="session")
def no_embedder():
    return Embedder(Settings({**os.environ, "MADOGUCHI_EMBEDDINGS": "off"}))


@pytest.fixture(scope="session")
def router(skills, no_embedder):
    return Router(skills, no_embedder)


@pytest.fixture(scope="session")
def turn():
    def make(text, awaited=None, after=None):
        return SimpleNamespace(text=text, awaited=awaited, state={"intent": after or awaited}, has_model=False)

    return make
