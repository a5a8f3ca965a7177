"""The stages: their order, their names, and the words that students use for them. The tool server imports this."""

import re

from ...phrase import Phrase
from ...text.folding import lowered
from .tools import Stage, Status

NAMES: dict[Stage, Phrase] = {
    "interested": Phrase("気になる", "Interested", "感兴趣"),
    "briefing": Phrase("説明会", "Briefing", "说明会"),
    "entry_sheet": Phrase("エントリーシート", "Entry sheet", "网申（ES）"),
    "test": Phrase("適性検査", "Test", "笔试"),
    "group_discussion": Phrase("グループディスカッション", "Group discussion", "小组讨论"),
    "interview": Phrase("面接", "Interview", "面试"),
    "first_interview": Phrase("一次面接", "First interview", "一面"),
    "second_interview": Phrase("二次面接", "Second interview", "二面"),
    "third_interview": Phrase("三次面接", "Third interview", "三面"),
    "final_interview": Phrase("最終面接", "Final interview", "终面"),
    "offer": Phrase("内定", "Offer", "内定"),
    "accepted": Phrase("内定承諾", "Offer accepted", "已接受内定"),
    "rejected": Phrase("不合格", "Rejected", "未通过"),
    "withdrawn": Phrase("辞退", "Withdrawn", "已退出"),
}
STATUSES: dict[Status, Phrase] = {
    "ahead": Phrase("これから", "to come", "待进行"),
    "done": Phrase("結果待ち", "awaiting the result", "等结果"),
    "passed": Phrase("通過", "passed", "已通过"),
    "failed": Phrase("不合格", "not passed", "未通过"),
}
ORDER = list(NAMES)
STEPS = ORDER[ORDER.index("entry_sheet") : ORDER.index("offer")]
"""The stages that have a result."""
INTERVIEWS = ORDER[ORDER.index("interview") : ORDER.index("offer")]
ENDED: tuple[Stage, ...] = ("rejected", "withdrawn")


def label(stage: Stage, status: Status = "ahead") -> Phrase:
    if status == "ahead" or stage not in STEPS:
        return NAMES[stage]
    both = Phrase("{stage}（{status}）", "{stage} ({status})", "{stage}（{status}）")
    return both.format(stage=NAMES[stage], status=STATUSES[status])


def words(cjk: str, english: str) -> str:
    """A pattern for lowered text. An English word must stand whole, though it may touch Japanese or Chinese."""
    return rf"{cjk}|(?<![a-z])(?:{english})(?![a-z])"


def _nth(digits: str, english: str) -> str:
    return words(
        rf"(?<!\d)(?:第?[{digits}](?:次|回目の?)(?:面接|選考|面談|面试)|[{digits}](?:次|面(?![接试]))|第?[{digits}]轮(?:面试)?)",
        rf"(?:{english})(?:[- ](?:round|stage)(?: interview)?| interview)|(?:interview|round) {digits[1]}",
    )


# Where two begin at the same place, the earlier one here wins.
STAGE_WORDS: dict[Stage, str] = {
    "withdrawn": words(
        "(?:内々?定|選考)?を?辞退|取り下げ|(?:主动|已)?(?:放弃|退出)|(?<![被给把将])(?:我拒绝?|婉拒)",
        "withdr[ae]wn?|(?:(?<=i )|^)(?:declined|rejected(?= (?:the|their|[a-z]+.s) offer)|turned down(?! by))"
        "|dropped out|pulled out",
    ),
    "accepted": words(
        "(?:内々?定を?)?(?:承諾|受諾)(?!の?(?:期限|締))|入社を?決[めま定]|已?接受|签约|签了",
        "(?<!was )(?<!got )(?<!been )accepted(?! (?:by|to|into))",
    ),
    "offer": words("内々?定|オファー|(?<!不)採用(?:決定|通知)|(?<![未不])录[用取]|意向书", "(?:job )?offer(?:ed)?"),
    "final_interview": words(
        "最終(?:面接|選考|面談)?|(?:役員|社長)面接|最?终面试?|最终轮?|最后一[轮面](?:面试)?",
        "final(?:[- ](?:round|stage))?(?: interview)?|last (?:round|interview)",
    ),
    "first_interview": "初面|初试|" + _nth("一1", "first|1st"),
    "second_interview": "复试|" + _nth("二2", "second|2nd"),
    "third_interview": _nth("三3", "third|3rd"),
    "group_discussion": words(
        "グループ(?:ディスカッション|ワーク)|グルディス|小组(?:讨论|面试?)|群面", "gd|group (?:discussion|work)"
    ),
    "interview": words(
        "(?:[四五45]次)?(?:面接|面試|面试)|面談|[四五]面", "(?:phone |hr |technical )?interview(?:s|ing)?|phone screen"
    ),
    "test": words(
        "(?:(?:web|ウェブ|コーディング|適性) ?|(?<![ァ-ヺ]))テスト(?:センター)?|適性検査|筆記(?:試験)?|玉手箱"
        "|笔试|网测|测评|适性(?:检查|测试)",
        "spi3?|tg-web|oa|(?:(?:web|online|aptitude|coding|written) ?)?(?:test|assessment)",
    ),
    "entry_sheet": words(
        "エントリーシート|書類(?:選考)?|履歴書|网申|简历(?:筛选)?", "es|entry ?sheet|resume|cv|(?:document )?screening"
    ),
    "briefing": words("(?:会社|企業)?説明会|说明会|宣讲会", "briefing|info(?:rmation)? session"),
    "interested": words(
        "気になる|気になって|興味(?:が?あ[るり])?|検討|プレエントリー|(?:感|有)兴趣|考虑|观望|想投",
        "interested|considering|wish ?list",
    ),
}
STATUS_WORDS: dict[Status, str] = {
    "failed": words(
        "落ち|落選|落とされ|不(?:合格|採用|通過)|お祈り(?:メール|され)?|祈られ|見送り|(?:だめ|ダメ)(?=だった|でした)"
        "|通らなかっ|受からなかっ|挂|(?<!还)没通?过|[未不]通过|被拒绝?|[把给将]我给?(?:拒绝?|刷)|被刷|凉了|拒信|落选|[未不]录[用取]|淘汰",
        "reject(?:ed|ion)|failed|unsuccessful|not passed|turned (?:me down|down by)"
        "|did(?:n't| not) (?:pass|make it|get (?:through|past))",
    ),
    "passed": words(
        "通っ|通りまし|通過|受かっ|受かりまし|合格(?!発表)|突破|已?通过|过了|过啦",
        "passed|cleared|got (?:through|past)|made it (?:through|past)",
    ),
    "ahead": words(
        "未(?:提出|受[検験]|応募)|(?:出し|提出し|受け|書い)てい?(?:ない|ません)|予定|準備中|作成中|進[んみむ]|日程調整中?"
        "|还?[没未](?:提?交|投递?|做|写完?)|待(?:提交|投递|进行)|进(?![度展行])入?|准备中?|等(?!待?(?:结果|通知))待?",
        "to come|scheduled|upcoming|to ?do|(?:not|haven't)(?: yet)? (?:submitted|sent|taken|applied|started)|invited"
        "|(?:moved|moving|advanced|made it|got|through)(?: on)? to|waiting for(?! (?:the )?results?)",
    ),
    "done": words(
        "結果待ち|選考中|提出(?:済み?|しまし|した|完了)|出し(?:た|まし)|送(?:った|りまし)|受[検験](?:済み?|し)"
        "|受け(?:た|まし|てき)|終わ[っり]|終了|(?<![経共決救返])済み?"
        "|応募(?:済み?|し)|エントリー(?:済み?|し)"
        "|等待?(?:结果|通知)|已(?:提?交|投递?|完成)|(?:提?交|投递?|申请)了|[做考面]完|结束",
        "(?:awaiting|waiting for)(?: the)? results?|submitted|sent|handed in|took|finished|completed|done|applied",
    ),
}
_STAGE = re.compile("|".join(f"(?P<{stage}>{pattern})" for stage, pattern in STAGE_WORDS.items()))
_STATUS = re.compile("|".join(f"(?P<{status}>{pattern})" for status, pattern in STATUS_WORDS.items()))
_AROUND_A_STEP = re.compile(words("[の的]\n|提出|締め?切り?|期限|受検|截止|提交", "with|at|for|due|deadline|submit"))


def stages_in(text: str) -> list[Stage]:
    found = [match.lastgroup for match in _STAGE.finditer(lowered(text))]
    return [stage for name in dict.fromkeys(found) for stage in STAGE_WORDS if stage == name]


def statuses_in(text: str) -> list[Status]:
    found = [match.lastgroup for match in _STATUS.finditer(lowered(text))]
    return [status for name in dict.fromkeys(found) for status in STATUS_WORDS if status == name]


def without_news(text: str) -> str:
    """What is left beside the stages and the results."""
    return _STATUS.sub(" ", _STAGE.sub(" ", lowered(text)))


def without_step(title: str) -> str:
    """What a deadline's title says besides the step."""
    rest = _AROUND_A_STEP.sub(" ", _STAGE.sub("\n", lowered(title)))
    return " ".join(rest.split()) or title
