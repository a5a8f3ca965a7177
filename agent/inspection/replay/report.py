"""What a dry replay tells."""

from typing import Any, Generic, Literal, TypeVar

from typing_extensions import TypedDict

from ...errors import Failure
from ...phrase import Phrase
from ...storage.record_types import Job, ModelCall, ToolCall

Value = TypeVar("Value")
Aspect = Literal["status", "route", "request", "prompt", "reply"]
UNRECORDED = {
    "turn": Phrase(
        "このターンには記録がないため、状態は会話から作り直しました。",
        "This turn has no record, so its state was rebuilt from the transcript.",
        "该轮没有记录，因此状态是根据对话重建的。",
    ),
    "settings": Phrase(
        "設定、ピン留め、ツールの一覧は記録されていないため、今のものを使いました。",
        "Preferences, pins and the list of tools were not recorded, so today's were used.",
        "偏好、置顶和工具列表未被记录，因此使用了现在的。",
    ),
    "memory": Phrase(
        "記憶は記録されていないため、今の記憶のうち、その時までに言われたことを使いました。",
        "Memory was not recorded, so today's was used, as far as it had been said by then.",
        "记忆未被记录，因此使用了现有记忆中当时已经说过的部分。",
    ),
    "notebook": Phrase(
        "単語帳は記録されていないため、今のものを使いました。",
        "The Notebook was not recorded, so today's was used.",
        "笔记本未被记录，因此使用了现在的。",
    ),
    "writes": Phrase(
        "元に戻せる操作は記録されていないため、今のものを使いました。",
        "The changes that could be undone were not recorded, so today's were used.",
        "可撤销的操作未被记录，因此使用了现在的。",
    ),
    "earlier_answers": Phrase(
        "ほかの分岐の返事は記録されていないため、今のものを使いました。",
        "Other branches' replies were not recorded, so today's were used.",
        "其他分支的回复未被记录，因此使用了现在的。",
    ),
    "tools": Phrase(
        "記録のない読み取り専用ツールを、今のデータで実行しました。",
        "A read-only tool with no recording ran on today's data.",
        "没有记录的只读工具已按现在的数据运行。",
    ),
    "embeddings": Phrase(
        "埋め込みの有無が当時と違うため、ルートが変わることがあります。",
        "Embeddings were on for only one of the two runs, so the route may differ.",
        "两次运行中只有一次启用了嵌入，因此路由可能不同。",
    ),
}
WITHHELD = Phrase(
    "このターンの後に忘れた、または編集した事実を伏せたため、プロンプトに違いがあります。",
    "A fact that was forgotten or edited after this turn was withheld, which changes its prompts.",
    "该轮之后被忘记或编辑的事实已被隐去，因此提示词有所不同。",
)
MODEL_FAILED = Phrase(
    "再生中にモデルが失敗しました：{cause}", "The model failed in the replay: {cause}", "重放时模型出错：{cause}"
)


class Pair(TypedDict, Generic[Value]):
    """In the first run, and in the replay."""

    old: Value
    new: Value


class PromptChange(TypedDict):
    """One model call, beside the one that did the same job. Each side is None in a run that did not make it."""

    purpose: Pair[str | None]
    job: Pair[Job | None]
    label: Pair[dict[str, str] | None]
    """The job in words, in `ja`, `en` and `zh`."""
    diff: str
    """Unified, of the messages, the tools and the schema. Empty if they are the same."""


class Changes(TypedDict):
    """The calls after a reply, for memory and the summary, are not replayed and do not count."""

    status: Pair[str]
    route: Pair[list[str]]
    """The intents that the message went to, in order."""
    request: Pair[list[dict[str, Any] | None]]
    """What each of them understood."""
    prompts: list[PromptChange]
    reply: Pair[str]
    """Its text with what its cards show, or the error."""
    model: Pair[str | None]
    input_tokens: Pair[int]
    output_tokens: Pair[int]
    cost: Pair[float | None]


class ReplayedToolCall(ToolCall):
    source: Literal["recorded", "live", "not_run"]


class Replayed(TypedDict):
    """A turn that ran again, and stored nothing."""

    dry: Literal[True]
    session_id: str
    turn: int
    user_input: str
    status: str
    """done, failed, or waiting for an approval that the user never gave."""
    type: str | None
    data: dict[str, Any]
    error: Failure | None
    model_errors: list[Failure]
    """How the model failed, even if rules answered in its place and `status` is done."""
    model_calls: list[ModelCall]
    tool_calls: list[ReplayedToolCall]
    not_run: list[ReplayedToolCall]
    """Those of `tool_calls` that had no recording and could have written."""
    unrecorded: list[str]
    """What was taken as it stands today."""
    withheld: bool
    """The prompts lack a fact that has been forgotten or edited since."""
    notes: list[str]
    """`model_errors`, `unrecorded` and `withheld` in words."""
    changed: list[Aspect]
    changes: Changes


class Skipped(TypedDict):
    session_id: str
    turn: int
    cause: str


class ReplayTotals(TypedDict):
    matching: int
    """The turns that the filter found, which may be more than the limit."""
    replayed: int
    same: int
    """Nothing changed, and the model did not fail."""
    model_failed: int
    changed: dict[str, int]
    """Status, route, request, prompt and reply: in how many turns each changed."""
    not_run: int
    input_tokens: Pair[int]
    output_tokens: Pair[int]
    cost: Pair[float | None]


class ReplayedSet(TypedDict):
    turns: list[Replayed]
    skipped: list[Skipped]
    totals: ReplayTotals
