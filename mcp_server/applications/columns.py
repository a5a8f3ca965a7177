"""What the headings and the stage words of a student's own spreadsheet mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agent.skills.applications.stages import ORDER, STEPS, stages_in, statuses_in, without_news
from agent.skills.applications.tools import Stage, Status
from agent.text.folding import letters, lowered

from ..sheet_dates import Order
from .exporting import HEADINGS

_OURS = {letters(lowered(text)): kind for kind, heading in HEADINGS.items() for text in heading.to_json().values()}
_HEADINGS = {
    "password": r"(?>.*?(?:パスワード|暗証|密码|password|passwd)).*"
    r"|(?:マイページ|ログイン|login)?(?:id)?(?:pw|pass|パス)",
    "company": "(?:応募|志望|投递|目标|意向)?(?:企業|会社|社|公司|企业|单位)(?:名称?|名字)?|応募先|志望先"
    "|(?:company|employer|organi[sz]ation|firm)(?:name)?|companies",
    "role": "(?:応募|希望|募集|投递|应聘|申请)?(?:職種|コース|ポジション|岗位|职位)(?:名称?|コース)?"
    "|(?:job)?(?:role|position|title)|job|posting",
    "stage": "(?:現在の?|当前|目前)?(?:選考|応募|申请|投递|面试|求职|流程)?"
    "(?:状況|ステータス|進捗(?:状況)?|段階|フェーズ|ステージ|状態|状态|进度|进展|阶段|环节)"
    "|選考|(?:current|application)?(?:stage|status|progress|phase|round)",
    "result": "(?:選考)?結果|合否|结果|result|outcome",
    "step": "次回?の?(?:選考|ステップ|予定|アクション)|下一?(?:步|轮)|next(?:step|action|round)?",
    "date": "次回?の?(?:選考|予定)?(?:日程|日時|日付?|締め?切り?)|予定日|日程|日時|(?:提出)?(?:締め?切り?|〆切|期限)日?"
    "|(?:下一?[次步轮]|截止)(?:日期|时间)|ddl|next(?:date|deadline)|deadline|due(?:date)?",
    "time": "時刻|時間|time",
    "notes": "メモ|備考|コメント|备注|笔记|notes?|memo|comments?|remarks?",
    "name": "名前|名称|name",
    "day": "日付|日期|date",
}
_FAILING_THAT = {"name": "company", "day": "date"}
_NUMBERING = re.compile("no|番号|序号|")
_OF_A_STEP = re.compile(
    r"締め?切り?|〆切|期限|日程|日時|予定|提出|受検|結果|状況|日期?|截止|时间|结果|状态|の|deadline|due|date|result|status"
)
_MARKS: dict[str, Status] = {**dict.fromkeys("○◯〇◎⭕", "passed"), **dict.fromkeys("×✕✖❌x", "failed"), "未": "ahead"}
_MARKS |= {**dict.fromkeys("✓✔✅☑", "done"), "pass": "passed", "fail": "failed", "过": "passed"}
_HARMLESS = re.compile("待ち|選考|中|済み?|[のでにをしただまて了已]|round|stage|at|in|the|after")
_DENIED = re.compile(r"な[しいか]|[無无没不未]|\bnot?\b")
_APPLIED = re.compile("応募|エントリー|提出|投|申请|applied|submitted|選考中")


@dataclass(frozen=True)
class Column:
    heading: str
    kind: str
    """A key of _HEADINGS or HEADINGS; `own` for a column of one step; `skip` for row numbers; else `other`."""
    step: Stage | None = None
    order: Order | None = None
    """Of day and month, if its dates show it."""


def columns(headings: Sequence[str]) -> list[Column]:
    """Of two columns of a kind, the second is kept in the notes."""
    found: list[Column] = []
    for heading in headings:
        column = _column(" ".join(heading.split())[:100])
        taken = column.kind not in ("own", "notes", "password") and any(each.kind == column.kind for each in found)
        found.append(Column(column.heading, "other") if taken else column)
    kinds = {each.kind for each in found}
    vague = {kind: "other" if meant in kinds else meant for kind, meant in _FAILING_THAT.items()}
    return [Column(each.heading, vague[each.kind]) if each.kind in vague else each for each in found]


def _column(heading: str) -> Column:
    bare = re.sub(r"\([^()]*\)", "", lowered(heading))
    for key in filter(None, (letters(lowered(heading)), letters(bare), letters(re.split("[/・]", bare)[0]))):
        if kind := _OURS.get(key) or next(
            (kind for kind, words in _HEADINGS.items() if re.fullmatch(words, key)), None
        ):
            return Column(heading, kind)
    steps = stages_in(bare)
    if len(steps) == 1 and steps[0] != "interested" and not letters(_OF_A_STEP.sub("", without_news(bare))):
        return Column(heading, "own", steps[0])
    return Column(heading, "skip" if heading and _NUMBERING.fullmatch(letters(bare)) else "other")


@dataclass(frozen=True)
class Standing:
    stage: Stage | None
    status: Status
    whole: bool
    """The cell says no more than this."""


def standing(cell: str) -> Standing | None:
    """None if the words do not settle it. Of 一次通過→二次, the last part counts."""
    if (mark := lowered(cell).rstrip("\ufe0f")) in _MARKS:
        return Standing(None, _MARKS[mark], True)
    parts = [part for part in re.split(r"→|->|⇒|[、,;\n]", lowered(cell[:200])) if part.strip()]
    last = next((part for part in reversed(parts) if stages_in(part)), " ".join(parts))
    said = " ".join(parts[parts.index(last) :]) if last in parts else last
    stages, statuses, rest = stages_in(said), statuses_in(said), without_news(said)
    stage = max(stages, key=ORDER.index, default=None)
    whole = len(parts) == 1 and not letters(_HARMLESS.sub("", rest))
    results = {"passed", "failed"} & set(statuses)
    if not (stage or statuses) or _DENIED.search(rest) or len(results) > 1:
        return None
    if stage in ("offer", "accepted") and (letters(rest) or set(statuses) - {"done"}):
        return None  # 内定待ち
    if len(stages) > 1 and stage in STEPS and statuses:
        return None
    status: Status = max(statuses, key=lambda each: each in results) if statuses else "ahead"
    if not stage and status == "done" and _APPLIED.search(said):
        return Standing("entry_sheet", "done", whole and "選考中" not in said)
    return Standing(stage, status, whole)
