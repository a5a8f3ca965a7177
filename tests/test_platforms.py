"""What other systems need, as far as Linux can show it."""

import asyncio
import io
import locale
import subprocess
import sys

import pytest

from agent.cli.streams import as_written, use_utf8
from agent.errors import ConfigError, ModelError, explain
from agent.models.runtime import Runtime
from agent.models.speech import Speech
from agent.settings import Settings
from agent.storage.checkpoints import new_loop
from benchmarks import wheels
from madoguchi.supported import GUARDS, obstacle
from tests.support.app import ROOT

VOICE = {"faster-whisper", "av", "onnxruntime", "ctranslate2"}


@pytest.mark.parametrize("file", ["requirements.txt", "requirements-dev.txt"])
def test_pip_is_stopped_or_spared_the_voice_where_wheels_are_lacking(file):
    listed = wheels.pins(ROOT / file)
    assert (ROOT / file).read_text("utf-8").splitlines()[1:3] == list(GUARDS)
    for platform in wheels.PLATFORMS:
        for python in ("3.10", "3.11", "3.14", "3.15"):
            names = [pin.name for pin in wheels.wanted(listed, platform, python)]
            stopped = python in ("3.10", "3.15") or platform.title.startswith("macOS 12")
            assert (names[0] == "pip") == stopped, (platform.title, python)
            if stopped:
                assert obstacle((3, int(python[2:])), *platform.target)
                continue
            mute = platform.system == "Darwin" and (platform.machine == "x86_64" or "13" in platform.title)
            assert VOICE & set(names) == (set() if mute else VOICE)
            assert names.count("cryptography") == 1


@pytest.mark.parametrize(
    ("target", "release", "words"),
    [
        ("linux-x86_64", "2.36", ""),
        ("macosx-10.9-universal2", "22.6.0", ""),
        ("win-amd64", "", ""),
        ("linux-aarch64", "2.17", "glibc 2.17"),
        ("linux-x86_64", "", "no glibc"),
        ("macosx-11.0-arm64", "21.6.0", "macOS 12"),
        ("win-arm64", "", "win-arm64"),
    ],
)
def test_an_unsupported_system_is_named(target, release, words):
    found = obstacle((3, 12), target, release)
    assert words in found if words else not found


def test_without_the_voice_libraries_a_recording_is_refused_with_the_reason(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    speech = Speech(Settings({}), None)
    with pytest.raises(ConfigError, match="Voice input is not installed"):
        speech.dictate("ann", b"RIFF")
    assert speech.dictations("ann") == []


def test_readings_work_and_print_nothing_without_onnxruntime():
    program = (
        "import sys; sys.modules['onnxruntime'] = None; from agent.japanese.readings import sentences; "
        "print(ascii([morph.reading for morph in sentences('何ですか')[0]][0]))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout == ascii("なん") + "\n"


def test_a_missing_visual_c_runtime_is_named(tmp_path, monkeypatch):
    said = "DLL load failed while importing xllamacpp: The specified module could not be found."
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({said!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ModelError, match=r"Visual C\+\+"):
        Runtime(tmp_path / "model.gguf", 1).start()
    assert "Visual C++" in str(explain(ImportError(said)))


@pytest.mark.parametrize(
    ("env", "selector"),
    [
        ({}, False),
        ({"MADOGUCHI_DATABASE_URL": "postgresql+psycopg://db/x"}, True),
        ({"MADOGUCHI_CHECKPOINT_URL": "postgres://db/x"}, True),
        ({"MADOGUCHI_DATABASE_URL": "postgresql://db/x", "MADOGUCHI_CHECKPOINT_URL": "memory"}, False),
    ],
)
def test_only_postgres_checkpoints_leave_the_systems_usual_loop(monkeypatch, env, selector):
    monkeypatch.setattr(asyncio, "new_event_loop", asyncio.BaseEventLoop)
    loop = new_loop(Settings(env))
    assert isinstance(loop, asyncio.SelectorEventLoop) == selector
    loop.close()


def test_redirected_streams_are_utf8_whatever_the_code_page(monkeypatch):
    piped = "\ufeff締切\n".encode() + "宿題\n".encode("cp932")
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(piped if name == "stdin" else b""), "cp1252"))
    monkeypatch.setattr(locale, "getencoding", lambda: "cp932")
    use_utf8()
    print(*(as_written(line).strip() for line in sys.stdin), "截止", flush=True)
    assert sys.stdout.buffer.getvalue().decode() == "締切 宿題 截止\n"
