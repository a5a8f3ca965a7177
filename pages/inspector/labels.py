"""A model call's name: what it was for."""

from agent.phrase import Phrase
from agent.storage.record_types import ModelCall

from ..widgets.session import t, tr

_JOBS = {
    "routing": Phrase("振り分け", "routing", "路由"),
    "reading": Phrase("メッセージの読み取り", "reading the message", "读取消息"),
    "choosing_tool": Phrase("ツールの選択", "choosing a tool", "选择工具"),
    "drafting": Phrase("返事の下書き", "drafting the reply", "起草回复"),
    "writing": Phrase("返事の作成", "writing the reply", "撰写回复"),
    "translating": Phrase("返事の翻訳", "translating the reply", "翻译回复"),
    "asking": Phrase("スキルからの質問", "a question from the skill", "技能的提问"),
    "summary": Phrase("要約", "summary", "摘要"),
    "memory": Phrase("記憶", "memory", "记忆"),
}
_READS_AND_WRITES = Phrase("読み取りと返事の作成", "reading the message, writing the reply", "读取消息并撰写回复")


def label(call: ModelCall) -> str:
    job = t(_READS_AND_WRITES if call["job"] == "reading" and call["wrote_reply"] else _JOBS[call["job"]])
    return f"{tr('聞き直し', 'second ask', '再次询问')}: {job}" if call["again"] else job


def detail(call: ModelCall) -> str:
    """Who asked, and for which tools or which shape of answer. An imported record may hold anything in these."""
    asked = call.get("requested_tools")
    tools = [str(each.get("name")) for each in asked if isinstance(each, dict)] if isinstance(asked, list) else []
    named = call["parameters"].get("response_format") if call["job"] == "asking" else None
    schema = named.get("json_schema") if isinstance(named, dict) else None
    shape = str(schema.get("name", "")) if isinstance(schema, dict) else ""
    failed = tr("失敗", "failed", "失败") if call["error"] else ""
    asker = "" if call["job"] in ("routing", "summary", "memory") else call["purpose"]
    return " · ".join(filter(None, [asker, ", ".join(dict.fromkeys(tools)), shape, failed]))
