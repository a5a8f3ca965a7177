"""How a change to an application is said, in the chat and on the page."""

import datetime as dt
from collections.abc import Iterable, Sequence

from ...phrase import Phrase, joined, moment
from ...tools.rerun import CHANGED_SINCE
from ...translations import translated
from .request import Task
from .stages import ENDED, STATUSES, label
from .tools import Application, Change, Due, Effect

_OUTCOMES = {
    "added": Phrase("{name}を「{stage}」で記録しました。", "Recorded {name}: {stage}.", "已记录{name}：{stage}。"),
    "moved": Phrase(
        "{name}を「{was}」から「{stage}」にしました。", "{name}: {was} → {stage}.", "{name}：{was} → {stage}。"
    ),
    "same": Phrase("{name}は「{stage}」のままです。", "{name} stays at: {stage}.", "{name}仍是：{stage}。"),
    "renamed": Phrase("{old}を{name}に変えました。", "Renamed {old} to {name}.", "已把{old}改为{name}。"),
    "noted": Phrase("{name}のメモを保存しました。", "Saved the notes on {name}.", "已保存{name}的备注。"),
    "removed": Phrase(
        "{name}を応募の一覧から削除しました。", "Removed {name} from the board.", "已从求职看板删除{name}。"
    ),
    "restored": Phrase("{name}を「{stage}」に戻しました。", "{name} is back at: {stage}.", "{name}已还原为：{stage}。"),
}
_DEADLINES = {
    "added": Phrase("{due}を締め切りに追加しました。", "Added {due} to your deadlines.", "已把{due}加入截止日期。"),
    "existing": Phrase("{due}はもう登録してあります。", "{due} is in your deadlines already.", "{due}已经登记过了。"),
    "updated": Phrase("予定を{due}に変更しました。", "Its deadline is now {due}.", "日程已改为{due}。"),
    "completed": Phrase("{due}は完了にしました。", "Marked {due} as done.", "已把{due}标记为完成。"),
    "reopened": Phrase("{due}を未完了に戻しました。", "Reopened {due}.", "已把{due}恢复为未完成。"),
    "deleted": Phrase(
        "{due}は締め切りから削除しました。", "Removed {due} from your deadlines.", "已从截止日期中删除{due}。"
    ),
    "restored": Phrase("{due}を元に戻しました。", "Put {due} back.", "已还原{due}。"),
    "withdrawn": Phrase("{due}の登録を取り消しました。", "Took back {due}.", "已撤回{due}。"),
}
_LEFT = Phrase("{due}は締め切りに残してあります。", "{due} stays in your deadlines.", "{due}仍保留在截止日期中。")
_NONE_OPEN = Phrase("残っている予定はありませんでした。", "It had no open deadlines.", "它没有未完成的日程。")
_REFUSALS = {
    "changed_since": (CHANGED_SINCE.ja, CHANGED_SINCE.zh),
    "no_company": (
        "企業名は1〜100文字、職種は100文字までで入力してください。",
        "公司名需要1到100个字，岗位最多100个字。",
    ),
    "missing": ("その応募は一覧にありません。一覧を確認してください。", "看板上没有该申请，请重新查看。"),
    "which": ("その企業には応募が複数あります。職種を指定してください。", "该公司有多个申请，请指明岗位。"),
    "duplicate": (
        "同じ企業と職種の応募がもうあります。職種を変えてください。",
        "已有相同公司和岗位的申请，请换一个岗位名称。",
    ),
    "no_day": (
        "その選考にはまだ日付がありません。時刻と一緒に日付も入力してください。",
        "该环节还没有日期，请同时填写日期。",
    ),
    "long_notes": ("メモが20,000文字を超えています。短くしてください。", "备注超过20,000字，请缩短。"),
    "too_many": ("件数の上限に達しました。終わったものを削除してください。", "已达到数量上限，请先删除已结束的项目。"),
    "no_date": ("1970年から2199年までの日付を入力してください。", "请输入1970年到2199年之间的日期。"),
    "too_large": (
        "ファイルが5 MBを超えています。応募のシートだけを保存してください。",
        "文件超过5 MB，请只保存求职记录那张表。",
    ),
    "too_slow": (
        "読むのに時間がかかりすぎます。列を減らすか、行を分けて取り込んでください。",
        "读取时间过长。请减少列数，或分批导入。",
    ),
    "no_table": (
        "企業名の列と、その下の行が見つかりません。見出しを「企業名」にしてください。",
        "没有找到公司名一列及其下的数据，请把表头写成“公司”。",
    ),
    "bad_file": (
        "表として読めません。CSVかxlsxで保存し直してください。（{cause}）",
        "无法读取为表格，请重新保存为CSV或xlsx。（{cause}）",
    ),
}


def refusal(message: str, code: str | None) -> Phrase:
    """A tool's refusal in the three languages."""
    ja, zh = _REFUSALS.get(code or "", ("{cause}", "{cause}"))
    return Phrase(ja, "{cause}", zh).format(cause=translated(message))


def in_a_row(sentences: Iterable[Phrase]) -> Phrase:
    return joined(sentences, Phrase("", " ", ""))


def stage_of(application: Application) -> Phrase:
    return label(application.stage, application.status)


def due(item: Due, today: dt.date | None = None) -> Phrase:
    said = Phrase("「{title}」{when}", "“{title}” ({when})", "“{title}”{when}")
    return said.format(title=item.title, when=moment(item.date, item.time, today))


def effect(found: Effect, today: dt.date | None = None) -> Phrase:
    now, was = found.application, found.was or found.application
    kinds: Sequence[str] = [found.outcome]
    if found.outcome == "updated":
        changed = {
            "renamed": was.name != now.name,
            "moved": stage_of(was) != stage_of(now),
            "noted": was.notes != now.notes,
        }
        kinds = [kind for kind, did in changed.items() if did] or ["same"] * (not found.deadlines)
    elif found.outcome == "same" and found.deadlines:
        kinds = []
    elif found.outcome == "added" and now.notes:
        kinds = ["added", "noted"]
    values = {"name": now.name, "old": was.name, "stage": stage_of(now), "was": stage_of(was)}
    if "moved" in kinds and now.stage == was.stage:
        kinds = ["added" if kind == "moved" else kind for kind in kinds]
    said = [_OUTCOMES[kind].format(**values) for kind in kinds]
    said += [_DEADLINES[each.outcome].format(due=due(each.deadline, today)) for each in found.deadlines]
    if now.stage in ENDED and was.stage not in ENDED and found.outcome == "updated":
        said += [_LEFT.format(due=due(each, today)) for each in now.deadlines] or [_NONE_OPEN] * (not found.deadlines)
    return in_a_row(said)


def summary(change: Change) -> Phrase:
    """For Undo."""
    return in_a_row(effect(each) for each in [each for each in change.effects if each.outcome != "same"][:3])


def proposal(task: Task, today: dt.date) -> Phrase:
    """What would be written."""
    edit, when = task.edit, task.when
    said = []
    if edit.action in ("remove", "revert"):
        gone = Phrase("一覧から削除", "remove from the board", "从看板删除")
        said = [
            gone if edit.action == "remove" else Phrase("最後の変更を戻す", "undo its last change", "撤销最近的更改")
        ]
    elif edit.stage:
        said = [label(edit.stage, edit.status or "ahead")]
    elif edit.status or not (when or edit.note or edit.new_company or edit.no_date):
        said = [STATUSES[edit.status] if edit.status else label("interested")]
    if when:
        said.append(moment(when.date, when.time, today) if when.date and when.dated else Phrase.same(when.text))
    said += [Phrase("日付を削除", "no date", "删除日期")] * edit.no_date
    said += [Phrase.same(text) for text in (edit.new_company and f"→ {edit.new_company}", edit.note) if text]
    name = f"{edit.company} ({edit.role})" if edit.role else edit.company
    return Phrase("{name}：{what}", "{name}: {what}", "{name}：{what}").format(name=name, what=joined(said))
