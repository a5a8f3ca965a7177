"""The words of a question about employers that the rules know, and what a message holds beyond them."""

import re
from collections.abc import Iterable

from ...text.folding import lowered
from ...text.questions import is_question

_TOPICS = {
    r"年収|給料|給与|待遇|工资|薪资|薪水|年薪|年收入?|salar|\bpay": ("average_salary", "offered_salary"),
    r"初任給|起薪|starting": ("starting_salary",),
    r"残業(?:時間)?|激務|加班|overtime|hours": ("overtime_hours", "scheduled_overtime_hours"),
    r"有給(?:取得率)?|有休|休み|(?:年間)?休日|休暇|年假|假期|休假|paid leave|holiday|vacation": (
        "paid_leave_rate",
        "paid_leave_days",
        "annual_holidays",
    ),
    r"女性|women|gender": ("women_managers", "women_pay_ratio"),
    r"年齢|年龄|\bage\b": ("average_age",),
    r"勤続(?:年数)?|離職率?|安定|工龄|离职率?|稳定|tenure|turnover|stab": ("average_tenure", "graduate_turnover"),
    r"従業員数?|社員数|規模|员工|规模|employees|how big": ("employees", "group_employees"),
    r"将来性|成長|前景|prospects|growth": ("salary_growth", "staff_growth"),
}
QUALITIES = re.compile(
    "|".join(_TOPICS) + "|福利厚生|評判|口コミ|社風|働きやす[いさ]|働き[にが方]|職場|就職先|ホワイト|ブラック"
    "|どんな(?:会社|企業)|企業研究|(?:会社|企業)(?:って|として|情報|概要)"
    "|薪|福利|口碑|氛围|值得[去进]|这家公司|公司(?:怎么样|文化)|工作(?:环境|强度|起来|怎么样)"
    r"|\b(?:benefits|employers?|work-life|work culture|workplace|(?:place|company|like|good) to work|better off at)\b"
)
"""What an employer is like. The other words of `WORK` also come up in news about oneself."""
WORK = re.compile(
    QUALITIES.pattern
    + "|働く[のな]?|就職|転職|内定|入社|採用|選考|新卒|インターン|いい会社|招聘|校招|实习|入职|跳槽|上班"
    r"|\b(?:hiring|intern(?:ship)?s?|new grads?|first job|job offers?|work(?:ing)? (?:at|for)"
    r"|apply(?:ing)? (?:to|at))\b|offer"
)
DATA = re.compile(r"データ|数字|点数|数据|分数|\b(?:data|figures?|scores?)\b")
COMPANY = re.compile(r"[会両各他]?社|企業|公司|企业|[两哪这][一两三]?家|\b(?:compan(?:y|ies)|firms?)\b")
MEETING = re.compile(
    r"面接|面談|説明会|選考|ob訪問|受け[るまて]|インターン|面试|[一二三终]面|宣讲会|说明会"
    r"|\b(?:interview|briefing|info(?:rmation)? session)"
)
UPCOMING = re.compile(
    r"明日|明後日|あした|あさって|再?来[週月]|今[週度]|[月火水木金土日]曜日?|あります|がある|控え|予定"
    r"|[明后]天|下个?(?:周|星期|月)[一二三四五六日]?|周[一二三四五六日]|马上|要去|有个?"
    r"|\b(?:tomorrow|next|this|coming|soon|have|got|attending|(?!yester)\w{3,6}day)\b"
)
COMPARING = re.compile(
    "どっち|どちら|どれが|比較|比べ|くらべ|違[いう]の?|迷[っういえ]|ほうが|方が|一番|決められ|哪一?[个家]|哪边|比较|对比|比比"
    "|比一|相比|区别|差别|还是|选哪"
    r"|(?<![a-z])(?:vs|pk|versus|compar\w+|which|better|differen\w+|between|side by side|stack up|or)(?![a-z])"
)
COMPARE = re.compile(r"比較|比べ|くらべ|比较|对比|比比|(?<![a-z])(?:vs|pk|versus|compar\w+)(?![a-z])")
LEAVES_OUT = re.compile(r"外して|除いて|抜いて|抜きで|去掉|除了|排除|\b(?:remove|drop|without|leave out|take out)\b")
ADDS = re.compile(r"加え|入れて|追加|也加|加[进上入]|\b(?:add|include)\b")
REMOVES = re.compile(
    r"(?i)消して|消去|削除|取り消して|忘れて|删除|删掉|删了|清除|忘掉|\b(?:remove|delete|forget|clear|erase)\b"
)
_MINE = re.compile(
    r"(?:自分で|私が|さっき)?(?:入力した|入れた|伝えた|言った|記録した|登録した)|自分|私|だけ|我?(?:自己)?(?:说|填|记录?|输入|提供)的|[我只把]"
    r"|\b(?:own|only|just|i (?:gave|told|entered|said)(?: you)?)\b"
)
SEVERAL = re.compile(
    r"(?:会社|企業)(?:[をが](?:探|教え|知り|あ[るり])|は(?:どこ|あ|\W*$)|一覧)"
    r"|ランキング|トップ ?\d|上位|哪些|排名|前[\d五十]"
    r"|的(?:公司|企业)\W*$|\b(?:companies|firms|employers|top (?:\d+|three|five|ten))\b"
)
"""Employers in the plural, as someone says it who has no names."""
_WANTS_TO_KNOW = re.compile(
    r"[はもかの]\W{0,3}$|[聞き]きたい|見せて|どう(?:思[うい])?|どんな|教えて|知りたい|調べて|評価|ど[のれ]くらい|いくら"
    r"|気にな|興味|迷[っうい]|悩[むん]|考え[中て]"
    r"|呢|查|讲讲|说说|怎[么]?样|如何|咋样|评价|介绍|了解|打个?分|(\w)不\1|想[去进]|纠结"
    r"|^(?:and|do|would|can|any)\b|\b(?:should i|is (?:it|that)|evaluate"
    r"|tell me|what|how|rat(?:e|ing)|score|thoughts|info|profile|reviews?|thinking"
    r"|considering|choose|decide)\b"
)
_ASKING = re.compile(
    r"じゃあ?|いや|それで|結局|では|[こそ]の|そこ|さっきの|[2-6二三四] ?[社つ家]|両方|全部|平均|について|として|のこと"
    r"|おすすめ|いい|良い|と思[ういま]+す?|して|ください|みて|です|ます|かな|って|ほう|高い|少ない|多い|[がはをのでにかてねよとも]"
    r"|那么?|所以|它们?|他们|[这两三][家个]|一下|多少|帮我|你觉得|推荐|我是说|[这的和跟与更好选吗啊吧请高少多把]"
    r"|\b(?:so|ok|no|now|then|please|can|could|you|i|meant?|them|these|those|the|a|an|it|its|s|their|there|two|three|both"
    r"|all|of|one|is|are|does|good|best|pick|would|recommend|has|more|less|much|about|average|at|for|as|and|with|to)\b"
)
_STATING = re.compile(
    r"実は|やっぱり?|平均|毎?月|年間?|約|[くぐ]らい|程度|時間|取得|率|数|内定先?|(?:記録|登録|メモ|変更|修正|更新)して|変えて|直して|改[成为]|把|使って|して|ください"
    r"|から|でした|だった|です|[はがのもとでをにだ]|其实|每[月年]|大约|左右|记录|记下|[给帮]我|[的是有为和请]"
    r"|\b(?:actually|the|an?|is|are|was|has|of|at|for|from|and|with|about|around|per|month|year|average|my|me|its?|s"
    r"|their|use|change|update|set|to|save|record|please)\b"
)
_ANNOUNCING = re.compile(
    r"[ぁ-ゖ]|[一二三]次|最終|参加|行|私|午[前後]|[我的了个去要]"
    r"|\b(?:i|m|ve|my|an?|the|s|is|at|with|on|for|company|first|second|final|round|job|week|month|morning|afternoon)\b"
)
_UNIT = re.compile(r"[a-z]+|[^\W_]")


def topics(text: str) -> list[tuple[str, ...]]:
    """For each thing asked about, the metrics that answer it."""
    return [metrics for words, metrics in _TOPICS.items() if re.search(words, text, re.IGNORECASE)]


def asks(text: str) -> bool:
    return is_question(text, loosely=True) or bool(_WANTS_TO_KNOW.search(lowered(text)))


def is_plain_question(text: str, names: Iterable[str] = ()) -> bool:
    return _explained(text, names, WORK, COMPANY, COMPARING, ADDS, LEAVES_OUT, _WANTS_TO_KNOW, _ASKING)


def is_plain_statement(rest: str) -> bool:
    """`rest` is a message without its names, labels and figures."""
    return _explained(rest, (), _STATING)


def is_plain_removal(text: str) -> bool:
    return _explained(text, (), REMOVES, _MINE, DATA, QUALITIES, _STATING)


def announces_meeting(text: str, names: Iterable[str]) -> bool:
    """An interview or briefing is coming, and the message says nothing else."""
    return bool(MEETING.search(text) and UPCOMING.search(text)) and _explained(
        text, names, MEETING, UPCOMING, COMPANY, _ANNOUNCING
    )


def _explained(text: str, names: Iterable[str], *known: re.Pattern[str]) -> bool:
    text = lowered(text)
    for name in sorted(filter(None, map(lowered, names)), key=len, reverse=True):
        text = text.replace(name, " ")
    covered = {at for pattern in known for match in pattern.finditer(text) for at in range(*match.span())}
    return all(unit.start() in covered for unit in _UNIT.finditer(text))
