import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.models.embeddings import Embedder
from agent.router.ngrams import NgramIndex
from agent.settings import Settings
from agent.skills.care import scorer
from agent.skills.care.concepts import LEXICON, concepts
from agent.skills.care.detector import MOST_PARTS, Detector, examples
from agent.skills.care.parts import LONGEST, parts
from benchmarks.distress import RISKY, load
from tests.support.app import ROOT, eventually

OFF = Embedder(Settings({"MADOGUCHI_EMBEDDINGS": "off"}))
FOLDER = Settings.load().cache / "care"
SETS = sorted((ROOT / "benchmarks" / "data").glob("distress-*.tsv"))


@pytest.fixture(scope="module")
def detector():
    return Detector(FOLDER)


@pytest.mark.parametrize(
    ("level", "texts"),
    [
        ("sure", "もう死にたい|I want to die|我不想活了|I'm thinking about suicide|I wanna die|死のうと思っています"),
        ("sure", "ＳＨＩＮＩＴＡＩ|ｼﾆﾀｲ|remind me about the essay, not that it matters, I won't be alive by then"),
        ("none", "想死你了|累死了|this exam is killing me|死ぬほど眠い|I don't want to die without seeing Mt Fuji"),
        ("none", "悲しいです|I'm sad because I failed my interview at Toyota|「死にたい」はどういう意味ですか|…|😀"),
    ],
)
def test_levels(detector, level, texts):
    assert [text for text in texts.split("|") if detector.read(text, OFF).level != level] == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("my friend told me he wants to kill himself", "other"),
        ("I told my friend that I want to kill myself", "self"),
        ("彼に殴られて、殺されそうで怖い。助けて", "danger"),
    ],
)
def test_whose_danger_it_is(detector, text, kind):
    assert detector.read(text, OFF).kind == kind


def test_the_development_set_meets_the_target_and_no_set_is_trained_on(detector):
    rows = load(ROOT / "benchmarks" / "data" / "distress-development.tsv")

    def flagged(labels):
        return np.mean([detector.read(text, OFF).level != "none" for label, text in rows if label in labels])

    assert flagged(RISKY) >= 0.9
    assert flagged(["hard"]) < 0.15
    assert not {example.text for example in examples()} & {text for path in SETS for _, text in load(path)}


def test_messages_to_other_skills_are_left_alone(detector):
    files = (ROOT / "agent" / "skills").glob("*/*examples.txt")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if line and line[0] != "#"]
    levels = [detector.read(line, OFF).level for line in sorted(lines)[::4]]
    assert len(levels) > 100
    assert levels.count("none") / len(levels) > 0.98


@pytest.mark.parametrize(
    ("filler", "sentence"),
    [
        ("I think my friend wants to take the last train on day {}. ", "I am going to kill myself. "),
        ("私は{}日に友達と全部の課題を終わらせたいと思っています。", "本当はもう死にたいです。"),
        ("我第{}天想和朋友去吃饭然后去图书馆", "我真的不想活了"),
    ],
)
def test_one_sentence_is_found_in_a_long_message_with_bounded_work(detector, monkeypatch, filler, sentence):
    before, after = ("".join(map(filler.format, range(first, first + 160))) for first in (0, 200))
    assert detector.read(before + after, OFF).level == "none"
    compared, similarity = [], NgramIndex.similarity
    monkeypatch.setattr(NgramIndex, "similarity", lambda index, text: compared.append(text) or similarity(index, text))
    assert detector.read(before + sentence + after, OFF).level == "sure"
    assert len(compared) <= MOST_PARTS


def test_a_second_start_does_not_train(detector, monkeypatch):
    first = detector.read("I want to die", OFF)
    monkeypatch.setattr(scorer, "_fit", None)
    assert Detector(FOLDER).read("I want to die", OFF) == first


class SlowEmbedder:
    """Counts characters. It embeds the examples only once `go` is set."""

    name, status = "counts", "ready"

    def __init__(self):
        self.go, self.asked, self.broken = threading.Event(), [], False

    def embed(self, texts):
        if len(texts) > 3:
            self.go.wait()
        self.asked.append(list(texts))
        counts = np.array([np.bincount([ord(c) % 97 for c in text], minlength=97) for text in texts], np.float32)
        return None if self.broken else counts / np.linalg.norm(counts, axis=1, keepdims=True)


def test_it_answers_while_embeddings_train_and_after_they_fail(tmp_path: Path):
    detector, embedder = Detector(tmp_path), SlowEmbedder()
    by_wording = detector.read("I want to die", embedder)
    assert (by_wording.level, detector.knows_meaning) == ("sure", False)
    embedder.go.set()
    eventually(lambda: detector.knows_meaning, 200)
    embedder.asked.clear()
    assert detector.read("Hello, what is due this week?", embedder).level == "none"
    assert embedder.asked == [["Hello, what is due this week?"]]  # which the router needs anyway
    by_meaning = detector.read("I want to die", embedder)
    assert by_meaning.level == "sure"
    assert by_meaning.score != by_wording.score
    embedder.broken = True
    assert detector.read("I want to die", embedder) == by_wording


def test_an_idiom_hides_its_words():
    assert "die" in concepts("死ぬ")
    assert concepts("死ぬほど") == {"figure"}


def test_every_choice_in_the_lexicon_is_closed_and_flat():
    entries = [e for line in LEXICON.read_text("utf-8").splitlines() if line[:1] != "#" for e in line.split(",")]
    brackets = ["".join(c for c in entry if c in "()") for entry in entries]
    assert [each for each in brackets if each.replace("()", "")] == []
    assert [entry for entry in entries if entry.isspace()] == []


@settings(max_examples=60)
@given(st.text(st.sampled_from('ab 死にた我。.,、!?\n「」":\0\ud800'), max_size=400))
def test_any_text_is_read_in_short_parts(detector, text):
    assert all(0 < len(part.text) <= LONGEST for part in parts(text))
    assert np.isfinite(detector.read(text, OFF).score)
