"""What to do first: what is overdue, then what is due soonest, whichever week it falls in, each with its reason."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from ...phrase import Phrase, joined
from . import occurrences, wording
from .card import Item
from .cues import any_of
from .tools import Moment

ASKS = any_of(
    "優先(?:順位|度|すべき|した[らほ方])|(?:何|なに|どれ|どっち|どこ)から(?:手を|やれ|やる|やっ|始め|はじめ|片付|取り)",
    "(?:何|なに|どれ|どっち)を(?:先|最初|優先)|(?:先に|まず|最初に)(?:何|なに|どれ|やる(?:べき|の))|一番(?:急|やば)",
    "先(?:做|写|干|弄|交|处理|完成|准备)(?:哪|什么|啥)|(?:哪一?[个项]|什么)(?:先|最[急紧]|更[急紧])|优先|轻重缓急|从哪.{0,3}(?:开始|下手|做起)",
    r"\b(?:what|which)\b[^.?!]{0,50}\b(?:do|tackle|start|work on|finish|handle|comes?|focus on)\b"
    r"[^.?!]{0,20}\b(?:first|next)\b(?! (?:week|month|\w+day))",
    r"\bprioriti[sz]e\b|\bpriorit(?:y|ies)\b|\bmost (?:urgent|pressing)\b|\bwhere (?:do|should) i (?:start|begin)\b",
)
_LATE, _AHEAD = 3, 4
_OVERDUE = Phrase(
    "まず期限切れの{names}です。まだ受け付けてもらえるか早めに確認し、済んでいれば完了にしてください。",
    "First, what is overdue: {names}. Ask soon whether it is still accepted, or mark it done if it is.",
    "先处理已过期的{names}。请尽快确认是否还能补交；如果已经做完，请标记为完成。",
)
_FIRST = Phrase(
    "まず{name}です。締め切りがいちばん近いからです。",
    "Start with {name}: it is due soonest.",
    "先做{name}，因为它最早截止。",
)
_NEXT = Phrase(
    "次は、締め切りの近い順に{names}です。", "Then, soonest first: {names}.", "然后按截止时间依次是{names}。"
)
_CROWDED = Phrase(
    "{day}には{count}件重なるので、前もって進めてください。",
    "{count} fall on {day}, so start those ahead of time.",
    "{day}有{count}项同时截止，请提前开始。",
)
_MORE = Phrase("ほかに{count}件あります。", "Besides those: {count} more.", "此外还有{count}项。")


def _with_reason(item: Item, today: dt.date) -> Phrase:
    left, late = wording.remaining(item, today), (today - item.date).days
    reason = Phrase(f"{late}日超過", f"{late} day{'s' * (late > 1)} late", f"已过{late}天") if late > 0 else left
    if item.overdue and item.repeat and (count := item.repeat.missed) > 1:
        reason = joined([reason, Phrase(f"未完了{count}回", f"{count} missed", f"共{count}次未完成")])
    text = Phrase("「{title}」（{when}、{reason}）", "“{title}” ({when}, {reason})", "“{title}”（{when}，{reason}）")
    return text.format(
        title=item.title, when=wording.when(item, today), reason=Phrase(reason.ja, reason.en.lower(), reason.zh)
    )


def ranked(items: Sequence[Item], today: dt.date) -> list[Phrase]:
    """`items` are open, soonest first. Old overdue ones must not hide what can still be met."""
    late = list({occurrences.series_of(item): item for item in items if item.overdue}.values())
    ahead = [item for item in items if not item.overdue]
    said, named = [], [_with_reason(item, today) for item in ahead[:_AHEAD]]
    if late:
        said.append(_OVERDUE.format(names=joined(_with_reason(item, today) for item in late[:_LATE])))
    elif named:
        said.append(_FIRST.format(name=named.pop(0)))
    if named:
        said.append(_NEXT.format(names=joined(named)))
    crowded = [(day, count) for day, count in Counter(item.date for item in ahead).items() if count > 1 and day > today]
    said += [_CROWDED.format(day=wording.when(Moment(date=day), today), count=count) for day, count in crowded[:1]]
    more = len(late[_LATE:]) + len(ahead[_AHEAD:])
    return said + [_MORE.format(count=more)] * bool(more)
