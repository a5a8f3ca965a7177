"""A quick run of benchmarks/growth/parsers.py. It counts calls and bytes, which a busy machine does not change."""

import random
from itertools import islice

import pytest

from benchmarks.growth import parsers
from benchmarks.growth.pumping import Pump, pumps, records
from benchmarks.growth.targets import SAMPLES, TARGETS, Target

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MADOGUCHI_HOME", str(tmp_path_factory.getbasetemp() / "growth"))
    monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)


@pytest.mark.parametrize("name", TARGETS)
def test_ten_times_the_input_is_about_ten_times_the_work(name):
    sample, chance = TARGETS[name].sample, random.Random(name)
    chosen = [*chance.sample([*records(sample)], 2), *islice(pumps(sample, chance), 3)]
    assert [*parsers.findings(name, chosen, parsers.CALLS, 0.1)] == []


def test_the_fuzzer_finds_a_quadratic_parser(monkeypatch):
    def each_against_all(text):
        lines = text.splitlines()
        return [line.startswith(other) for line in lines for other in lines]

    monkeypatch.setitem(TARGETS, "quadratic", Target("⟦a77\n⟧", 200, each_against_all, str))
    assert len([*parsers.findings("quadratic", records("⟦a77\n⟧"), parsers.CALLS)]) == 2


def pump_at(name, before, opener, varied=False):
    return Pump(parsers.unmarked(SAMPLES[name]).index(before), opener, varied=varied)


@pytest.mark.parametrize(
    ("name", "pump", "scale"),
    [
        ("calendar", pump_at("calendar", "\nDTSTART:20270120", "ID:20270119T000000Z"), 0.1),
        ("manaba, stored", pump_at("manaba", "レポート", "ドリル\t単語\t日本語\t\t2077-01-15 23:59\n", True), 0.2),
        ("applications", pump_at("applications", "楽天", "楽天,職種77,ES提出済み,1月25日,b,\n", True), 0.15),
    ],
)
def test_what_it_found(name, pump, scale):
    assert [*parsers.findings(name, [pump], parsers.CALLS, scale)] == []
