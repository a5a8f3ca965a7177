from types import SimpleNamespace

import numpy as np
import pytest

from agent.router.tool_match import CLOSE, SURE, most_relevant, rank
from agent.tools import ToolInfo


def tool(server, name, description, *parameters):
    return ToolInfo(f"x__{name}", server, name, description, {"properties": dict.fromkeys(parameters, True)})


TOOLS = [
    tool("filesystem", "read_text_file", "Read the contents of a file.", "path"),
    tool("time", "now", "Tell the hour in a zone."),
    tool("天気", "forecast", "都市の天気予報を返します。"),
    tool("notion-mcp", "search", "Find pages."),
]


class NoEmbeddings:
    def embed(self, texts):
        return None


@pytest.mark.parametrize(
    ("message", "server"),
    [
        ("use the time server", "time"),
        ("Ｎｏｔｉｏｎで議事録を探して", "notion-mcp"),
        ("用notion找一下会议记录", "notion-mcp"),
        ("天気ツールを使って", "天気"),
        ("read_text_fileを実行", "filesystem"),
        ("~/docs/memo.txtを見せて", "filesystem"),
    ],
)
def test_a_name_or_a_file_decides(message, server):
    best = rank(message, TOOLS, NoEmbeddings())[0]
    assert (best.tool.server, best.score >= SURE) == (server, True)


@pytest.mark.parametrize(
    "message",
    [
        "I have no time now",
        "I use Notion every day",
        "Notionで日記を書きました",
        "いい天気ですね",
        "search for a job",
        "提出は 1/15/2027 です",
        "https://a.jp/b/c.pdf",
    ],
)
def test_an_ordinary_word_does_not(message):
    assert rank(message, TOOLS, NoEmbeddings())[0].score < CLOSE


def test_a_files_name_alone_does_not_decide():
    assert CLOSE <= rank("essay.pdf is due on Friday", TOOLS, NoEmbeddings())[0].score < SURE


async def test_large_definitions_are_left_out_unless_asked_for():
    tools = [tool("big", "make_page", "word " * 900), *TOOLS]

    async def offered(text):
        turn = SimpleNamespace(text=text, pending={}, embedder=NoEmbeddings())
        return await most_relevant(turn, tools, 20, 500)

    assert await offered("ビザを調べて") == TOOLS
    assert await offered("run make_page") == tools[:1]


def test_meaning_counts_across_languages():
    class Weather:
        def embed(self, texts):
            return np.array([[1.0, 0] if "rain" in text or "雨" in text else [0, 1.0] for text in texts])

    tools = [tool("a", "umbrella", "Says whether it will rain."), tool("b", "dice", "Rolls.")]
    assert [(match.tool.server, match.weight) for match in rank("明天会下雨吗", tools, Weather())] == [
        ("a", 1),
        ("b", 0),
    ]
