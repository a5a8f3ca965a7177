"""What is stored or sent as English reaches a student in Japanese and Chinese."""

import random
import re
from pathlib import Path

import pytest

from agent.errors import BadInput, ToolError
from agent.tools.results import ToolResult
from agent.translations import patterns, translated
from agent.translations.pattern import FIELD
from mcp_server.companies.importer import REASONS
from mcp_server.database import _SQLITE_FAULTS
from tests.support.sentences import sentences

ROOT = Path(__file__).parents[1]
STAY_ENGLISH = {
    "only a program meets them": ["agent/api/"],
    "only the command line does": ["agent/cli/", "agent/evals/", "agent/foreign/", "agent/storage/backup/"],
    "the operator meets them at start-up": [
        *("agent/settings.py", "agent/storage/checkpoints/", "agent/storage/database.py", "pages/widgets/access.py")
    ],
    "they are for a plug-in's author": [
        *("agent/loader.py", "agent/plugins/", "mcp_server/gather.py", "pages/widgets/cards/__init__.py")
    ],
    "they are for the model": ["agent/skills/research/desk.py"],
}
JAPANESE_OR_CHINESE = re.compile("[ぁ-ヿ㐀-鿿]")


def filled(template):
    return FIELD.sub(lambda field: f"§{field[1]}", template)


def test_every_reason_and_error_that_a_page_can_show_is_translated():
    exempt = tuple(prefix for prefixes in STAY_ENGLISH.values() for prefix in prefixes)
    files = [path for part in ("agent", "mcp_server", "pages") for path in (ROOT / part).rglob("*.py")]
    files = [path for path in files if not path.relative_to(ROOT).as_posix().startswith(exempt)]
    found = {text for path in [*files, ROOT / "agent/evals/saving.py"] for text in sentences(path)}
    assert len(found) > 250
    # These are put together from others, or have one entry for each word that the source puts in.
    pieced = {"The message {0} {1} on {2}.", "The server {0} stopped during the call. {1} {2} may or may not"}
    keys = {pattern.phrase.en for pattern in patterns()}
    missing = {
        text
        for text in {*found, *REASONS.values(), *_SQLITE_FAULTS.values()}
        if not {text, text.removeprefix("{0} ")} & keys
    }
    assert {text for text in missing if not text.startswith((*pieced, "<"))} == set(), "add to agent/translations/"


def test_each_entry_is_recognised_as_itself():
    for phrase in (pattern.phrase for pattern in patterns()):
        assert set(FIELD.findall(phrase.ja)) == set(FIELD.findall(phrase.zh)) <= set(FIELD.findall(phrase.en))
        said = translated(filled(phrase.en))
        assert (said.ja, said.en, said.zh) == (filled(phrase.ja), filled(phrase.en), filled(phrase.zh))


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        (
            "Closest to the example “Try again. Now”. It follows a draft. The model gave no usable answer.",
            "例文「Try again. Now」にいちばん近いメッセージです。"
            "下書きの続きです。モデルから使える答えが得られませんでした。",
        ),
        ("It is about working at Acme Co. Ltd.", "Acme Co. Ltdで働くことについての話です。"),
        (
            "The server files is not available. Its process ended. Its last message: no module named x",
            "サーバー files を利用できません。プロセスが終了しました。最後のメッセージ：no module named x",
        ),
        (
            "No search service answered. Tavily: it answered with HTTP 500. Wikipedia: it could not be reached (X).",
            "どの検索サービスも応答しませんでした。"
            "Tavily: HTTP 500 が返りました。Wikipedia: 接続できませんでした（X）。",
        ),
        ("iTunes could not be reached.", "iTunes に接続できませんでした。"),
        ("line 3: 'abc' is not a date", "3行目: 'abc' は日付ではありません"),
        ("notes: It has no name.", "notes: 名前がありません。"),
    ],
)
def test_sentences_in_a_row_and_causes_within_them(english, japanese):
    assert translated(english).ja == japanese


@pytest.mark.parametrize(
    "foreign",
    ["", "ENOENT: no such file, open '/a/b'", "The quota is spent. Ask your admin.", "The text was too long for us"],
)
def test_another_programs_message_stays_as_it_is(foreign):
    assert set(translated(foreign).to_json().values()) == {foreign}


def test_an_error_keeps_its_english_for_programs():
    english = "The server files gave no answer within 30 seconds. Try again."
    with pytest.raises(ToolError) as raised:
        ToolResult("files", "read", False, None, english).checked()
    assert str(raised.value) == english
    assert raised.value.phrase.zh == "服务器 files 在 30 秒内没有响应。请重试。"
    assert JAPANESE_OR_CHINESE.search(BadInput("Turn 3 has no user message to answer again.").phrase.ja)


def test_any_mixture_of_pieces_is_survived():
    chance = random.Random(15)
    pieces = [*(words for pattern in patterns() for words in pattern.words), "{0}", "{", "\\1", "\n", " ", "。"]
    for _ in range(60):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        assert translated(text).en == text
