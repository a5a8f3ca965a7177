"""How dates and deadlines are said, in the chat and on the pages."""

import datetime as dt
from collections.abc import Sequence
from typing import Protocol

from ...phrase import Phrase, joined
from ...text import markdown
from ...tools.rerun import CHANGED_SINCE
from ...translations import translated
from . import repeat_wording
from .days import Dated
from .days import when as when
from .repeat import Repeat
from .tools import Deadline, Effect, Moment

_NAMED = 5

NOT_FOUND = Phrase("「{words}」は見つかりませんでした。", "I found no “{words}”.", "没有找到“{words}”。")
OUTCOMES = {
    "added": Phrase(
        "「{title}」を登録しました。締め切りは{when}です。",
        "Added “{title}”, due {when}.",
        "已添加“{title}”，截止时间是{when}。",
    ),
    "existing": Phrase(
        "「{title}」（{when}）はもう登録してあります。",
        "“{title}” ({when}) is already there.",
        "“{title}”（{when}）已经登记过了。",
    ),
    "updated": Phrase(
        "変更しました。「{title}」の締め切りは{when}です。",
        "Changed: “{title}” is due {when}.",
        "已修改：“{title}”的截止时间是{when}。",
    ),
    "completed": Phrase(
        "「{title}」（{when}）を完了にしました。",
        "Marked “{title}” ({when}) as done.",
        "已把“{title}”（{when}）标记为完成。",
    ),
    "reopened": Phrase(
        "「{title}」（{when}）を未完了に戻しました。",
        "Reopened “{title}” ({when}).",
        "已把“{title}”（{when}）恢复为未完成。",
    ),
    "deleted": Phrase(
        "「{title}」（{when}）を削除しました。", "Deleted “{title}” ({when}).", "已删除“{title}”（{when}）。"
    ),
    "skipped": Phrase(
        "「{title}」の{when}の回をスキップしました。", "Skipped “{title}” on {when}.", "已跳过{when}的“{title}”。"
    ),
    "restored": Phrase(
        "「{title}」（{when}）を元に戻しました。",
        "Put “{title}” ({when}) back as it was.",
        "已还原“{title}”（{when}）。",
    ),
    "withdrawn": Phrase(
        "「{title}」（{when}）の登録を取り消しました。", "Took back “{title}” ({when}).", "已撤回“{title}”（{when}）。"
    ),
}
_OF_A_SERIES = {
    "added": Phrase("「{title}」を登録しました（{rule}）。", "Added “{title}”, {rule}.", "已添加“{title}”（{rule}）。"),
    "updated": Phrase(
        "「{title}」を変更しました（{rule}）。", "Changed: “{title}” repeats {rule}.", "已修改“{title}”（{rule}）。"
    ),
    "ended": Phrase(
        "「{title}」の繰り返しの終わりを決めました（{rule}）。",
        "Set the end of “{title}”: {rule}.",
        "已设定“{title}”的结束日期（{rule}）。",
    ),
    "deleted": Phrase(
        "「{title}」（{rule}）を繰り返しごと削除しました。",
        "Deleted the whole series “{title}” ({rule}).",
        "已删除“{title}”（{rule}）的整个系列。",
    ),
}
HOW_TO_EXPORT = Phrase(
    "「締め切り」ページの「スマホのカレンダーへ」で、通知つきの.icsファイルを保存できます。",
    "“Export .ics” on the Deadlines page gives you a calendar file with alarms.",
    "在“截止日期”页面点“导出到手机日历”，即可得到带提醒的.ics文件。",
)
_REFUSALS = {
    "changed_since": (CHANGED_SINCE.ja, CHANGED_SINCE.zh),
    "no_title": ("名前は1〜200文字で入力してください。", "名称需要1到200个字。"),
    "no_date": ("1970年から2199年までの日付を入力してください。", "请输入1970年到2199年之间的日期。"),
    "missing": ("その締め切りはもうありません。一覧を確認してください。", "该截止事项已不存在，请重新查看列表。"),
    "duplicate": (
        "同じ名前と日付の締め切りがあります。名前か日付を変えてください。",
        "已有名称和日期都相同的事项，请换一个名称或日期。",
    ),
    "no_occurrence": (
        "それでは当てはまる日がありません。終わりの日を後にするか、繰り返しごと削除してください。",
        "这样就没有符合的日期了。请把结束日期推后，或删除整个重复事项。",
    ),
    "no_series": (
        "その締め切りは繰り返しではありません。変更か削除をしてください。",
        "该事项不是重复的，请直接修改或删除。",
    ),
    "several_days": (
        "複数の日に繰り返すので、1つの日付では動かせません。新しい繰り返し方を指定してください。",
        "它在多个日子重复，无法用一个日期整体移动。请给出新的重复规则。",
    ),
    "none_missed": ("その繰り返しに期限切れの回はありません。", "该重复事项没有已过期的。"),
    "too_many": (
        "上限の5,000件に達しました。終わったものを削除してください。",
        "已达到5,000条上限，请先删除已完成的事项。",
    ),
    "too_large": (
        "カレンダーが5 MBを超えています。期間を短くして書き出してください。",
        "日历超过5 MB，请缩短导出的时间范围。",
    ),
    "too_complex": (
        "予定が20,000件を超えているか、読むのに時間がかかりすぎます。期間を短くして書き出してください。",
        "日历超过20,000个日程，或读取时间过长。请缩短导出的时间范围。",
    ),
    "odd_zone": (
        "カレンダーのタイムゾーンが、実在しない頻度で時刻を切り替えています。書き出し直してください。",
        "日历中的时区调整时钟过于频繁，不是真实的时区。请重新导出。",
    ),
    "long_table": (
        "表が5,000行か200,000セルを超えています。「未提出課題」の表だけを貼り付けてください。",
        "表格超过5,000行或200,000个单元格。请只粘贴“未提出課題”表格。",
    ),
    "busy": (
        "ほかのファイルを読み込み中です。1分ほど待って、もう一度お試しください。",
        "正在读取其他文件。请一分钟后重试。",
    ),
    "empty": (
        "中身が空です。.icsファイルを選ぶか、表かアドレスを貼り付けてください。",
        "内容为空。请选择.ics文件，或粘贴表格、订阅地址。",
    ),
    "encoding": (
        "UTF-8、UTF-16、Shift_JISのテキストではありません。.icsで書き出し直してください。",
        "文件不是UTF-8、UTF-16或Shift_JIS文本，请重新导出为.ics。",
    ),
    "damaged": (
        "カレンダーが壊れているか、途中で切れています。もう一度ダウンロードしてください。",
        "日历已损坏或不完整，请重新下载。",
    ),
    "no_rows": (
        "カレンダーも課題の表も見つかりません。manabaでは「未提出課題」の表全体をコピーしてください。",
        "没有找到日历或作业表格。在manaba中请复制整个“未提出課題”表格。",
    ),
    "web_off": (
        "MADOGUCHI_WEBがoffのため取得できません。ダウンロードした.icsファイルを取り込んでください。",
        "MADOGUCHI_WEB已关闭，无法获取。请改为导入下载好的.ics文件。",
    ),
    "bad_address": (
        "フィードのアドレスではありません。https:// か webcal:// で始まるものを貼り付けてください。",
        "这不是订阅地址，应以 https:// 或 webcal:// 开头。",
    ),
    "private": (
        "このサーバーは公開アドレスからのみ取得します。ダウンロードした.icsファイルを取り込んでください。",
        "本服务器只访问公网地址，请改为导入下载好的.ics文件。",
    ),
    "unreachable": (
        "サーバーに接続できません。アドレスと接続を確認してください。",
        "无法连接服务器，请检查地址和网络。",
    ),
    "slow": ("サーバーの応答が遅すぎます。あとでもう一度試してください。", "服务器响应太慢，请稍后再试。"),
    "denied": (
        "このアドレスは拒否されました。カレンダーの書き出しページで新しいものをコピーしてください。",
        "服务器拒绝了该地址，请到日历导出页面复制新的地址。",
    ),
    "server_error": ("サーバーがエラーを返しました。あとでもう一度試してください。", "服务器返回了错误，请稍后再试。"),
    "not_calendar": (
        "カレンダーが返ってきませんでした。書き出しページで新しいアドレスをコピーしてください。",
        "该地址没有返回日历，请到日历导出页面复制新的地址。",
    ),
    "no_feed": ("そのフィードはもうありません。アドレスを追加し直してください。", "该订阅已不存在，请重新添加地址。"),
    "too_many_feeds": ("フィードは10件までです。先に1件削除してください。", "订阅最多10个，请先移除一个。"),
}


class Titled(Dated, Protocol):
    @property
    def title(self) -> str: ...


def refusal(message: str, code: str | None) -> Phrase:
    """A deadline tool's refusal, or why it could not be called, in the three languages."""
    if code not in _REFUSALS:
        return translated(message)
    return Phrase(_REFUSALS[code][0], message.rpartition(f"[{code}] ")[2], _REFUSALS[code][1])


def remaining(item: Deadline, today: dt.date) -> Phrase:
    days = (item.date - today).days
    if item.done:
        return Phrase("完了", "Done", "已完成")
    if item.overdue or days < 0:
        return Phrase("期限切れ", "Overdue", "已过期")
    if days < 2:
        return Phrase("明日", "Tomorrow", "明天") if days else Phrase("今日", "Today", "今天")
    return Phrase(f"あと{days}日", f"In {days} days", f"还有{days}天")


def effect(found: Effect) -> Phrase:
    item = found.deadline
    if found.whole and item.repeat:
        rule = repeat_wording.rule(item.repeat.rule, item.repeat.time)
        return (OUTCOMES | _OF_A_SERIES)[found.outcome].format(title=item.title, when=rule, rule=rule)
    said = OUTCOMES[found.outcome].format(title=item.title, when=when(item))
    if found.outcome in {"existing", "updated"} and item.done:
        return said + Phrase("完了済みです。", "It is marked as done.", "它已标记为完成。")
    return said


def due(item: Dated, today: dt.date | None = None) -> Phrase:
    """The date; for a line of a preview that stands for a whole series, its rule too."""
    if not isinstance(rule := getattr(item, "repeat", None), Repeat):
        return when(item, today)
    text = Phrase("{first}から{rule}", "{rule}, from {first}", "从{first}起{rule}")
    return text.format(first=when(Moment(date=item.date), today), rule=repeat_wording.rule(rule, item.time, today))


def names(items: Sequence[Titled], today: dt.date) -> Phrase:
    """The first few, in a sentence."""
    one = Phrase("「{title}」{when}", "“{title}” ({when})", "“{title}”{when}")
    said = [one.format(title=item.title, when=due(item, today)) for item in items[:_NAMED]]
    if more := len(items[_NAMED:]):
        said.append(Phrase(f"ほか{more}件", f"and {more} more", f"另有{more}项"))
    return joined(said)


def literal(text: Phrase) -> Phrase:
    """A reply is Markdown, and a title must stand in it as typed."""
    return Phrase(*map(markdown.literal, (text.ja, text.en, text.zh)))
