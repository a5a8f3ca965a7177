"""The words of a search that the rules know, beside industries, places, figures and amounts."""

import re

from .measures import Side


def whole(words: str) -> re.Pattern[str]:
    """English words count only whole. \\b will not do: it finds no edge between "it" and 企業."""
    return re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{words})(?:(?![a-z])|(?<![a-z]))")


EMPLOYERS = whole(
    r"(?<![こそあ私僕今ち]の)(?:会社|企業)(?!(?:は|って)[^ぁ-ん\W])|就職先|ところ|とこ|メーカー|商社"
    "|(?<![我你他她们])(?<![这那][家个])(?<![我你他她们]的)(?:公司|企业)|单位|大厂|companies|firms|employers|places|banks|\\w{0,20}makers"
    "|manufacturers|retailers|insurers|airlines|(?:a|any|which|what) (?:\\w+ ){0,2}(?:company|firm|employer)"
)
"""Employers in general: not "this company", nor "Japanese companies are…"."""
YES_OR_NO = re.compile(r"^(?:do|does|is|are(?! there)) |^[^有]*吗")
"""Such a question may have only words that we know, and still ask for no list."""
IT = re.compile(r"(?<![a-z])it(?=[ -]?(?:compan|firm|employ|industr|sector|only|jobs|[^\x00-\x7f]))|(?<=^in )it$|^it$")
"""Small letters are the pronoun anywhere else."""
LOW = whole(
    "少な[いめくさ]?て?|低[いめく]?て?|短[いめく]?|小さ[いめ]|若い|少|不多|年轻"
    "|little|low(?:er|est)?|less|least|few(?:er|est)?|short(?:er|est)?|minimal|light|small(?:er|est)?|young(?:er|est)?"
)
HIGH = whole(
    "[高多長][いめく]?て?|[良よい]い|[良よ]くて?|大きい|取りやすい|[好长大]"
    "|high(?:er|est)?|good|great|well|better|best|top|long(?:er|est)?|many|much|most|lots of|a lot of|large(?:r|st)?"
)
GOOD = re.compile("[良よい]い|[良よ]く|好|good|great|well|better|best|top")
NONE = whole("なし|無し|ない|ゼロ|不|没有?|无|no|zero|without")
NEGATED = re.compile(r"(?:\bnot (?:too |so |very )?|不太?)$")
NEGATED_AFTER = re.compile("は?(?:ない|なくて|すぎない)")
MOST = whole("一番|いちばん|最も?|[a-z]+est|most|least|top")
SORT = whole(
    "順|並べ替え|並び替え|並べ|ソート|ランキング|排序|排名|排列|排行榜?|按照?|排"
    "|sort(?:ed)?|order(?:ed)?|rank(?:ed|ing)?|by"
)
RISING = whole("昇順|升序|从[低少小]到[高多大]|ascending|low(?:est)? to high(?:est)?")
FALLING = whole("降順|降序|从[高多大]到[低少小]|descending|high(?:est)? to low(?:est)?")
DROP = whole(
    "(?:条件|制限)[はをも]?(?:外し|はずし|なし|なく|消し|やめ)|外して|問わない|問わず|不問|どうでも"
    "|気にしない|こだわらない|[何なん]{1,2}でも"
    "|不限|无所谓|不在乎|去掉|取消|不管|drop|remove|ignore|forget(?: about)?|any|never mind|regardless of"
    "|(?:doesn't|does not|don't) (?:matter|care)(?: about)?|no limit on"
)
LOOSEN = whole(
    "緩[めく]|ゆる[めく]|緩和|広げ|[てで]も(?:いい|良い|大丈夫|ok)|放宽|宽松|也[行可]以?"
    "|loosen|relax|widen|broaden|is (?:fine|ok(?:ay)?)"
)
ANYWHERE = whole("どこでも|全国|哪里都行|哪儿都行|anywhere|nationwide|all (?:of|over) japan")
OTHERS = {
    "industry": whole("業種|業界|行业|industr(?:y|ies)|sectors?"),
    "place": whole("場所|地域|勤務地|所在地|地区|地点|locations?|place|prefectures?|regions?"),
}
ONLY = {
    "no_holdings": whole(
        "(?:持株会社|持ち株会社|ホールディングス)[はを]?(?:以外|除いて|除く|除外|抜き|なし)"
        "|(?:不要|排除|去掉|除了)控股公司|(?:no|without|exclud(?:e|ing)|except|not) holding(?:s| compan(?:y|ies))"
    ),
    "listed": whole("(?<![非未])上場|(?<![非未])上市|(?<!not )(?:publicly )?listed"),
}
_PAY: tuple[str, Side] = ("average_salary", "min")
QUALITIES: dict[re.Pattern[str], list[tuple[str, Side]]] = {
    whole("高給|高薪"): [_PAY],
    whole("ホワイト|ワークライフバランス|働きやすい|不卷|work[- ]life balance"): [
        ("overtime_hours", "max"),
        ("paid_leave_rate", "min"),
    ],
    whole("大手|大(?:企業|公司|企业)|大型|大厂|big(?:ger|gest)?|large(?:r|st)?|major"): [("employees", "min")],
    whole("中小型?|小さ[いな]|小(?:公司|企业)|small(?:er|est)?"): [("employees", "max")],
}
"""Words that name no figure, and what they are taken to mean."""
NOT_BEFORE = re.compile(
    r"(?:除了|不要|不在|不想[在去]|排除|去掉|非"
    r"|\b(?:not|no|non|except|excluding|exclude|outside(?: of)?|other than|without"
    r"|drop|remove|leave out|(?:don't|do not) want(?: to (?:work|live|be))?)(?: in| for)?)[ -]?$"
)
NOT_AFTER = re.compile(
    r"(?:業界?|系)?(?:以外|之外|除外|じゃない|ではない|[はを](?:除いて|除く|除外|外して|嫌|いや)|抜き)"
)
LISTING = re.compile(r"[ ,、・/]{0,3}(?:or|and|[とやか和或]|或者|または)?[ ]?")
ALSO = whole("も(?![っうい])|加え|追加|也|加上|also|too|as well|add|include")
MORE = whole(
    "もっと|続き|つづき|次|他に[はも]?|ほかに[はも]?|更多|还有|继续|下一[页批]|再来|其他"
    "|more|next|others?|else|the rest"
)
ANEW = whole("最初から|やり直[しす]|リセット|新しく|重新|start (?:over|again)|new search|reset")
WITHIN = whole(
    "[そこ]の(?:中|うち)|絞[っり]|だけ|のみ|其中|这些|里面|只|only|just|these|those|them|narrow(?: down)?|ones"
)
LISTED = re.compile(
    r"[そこ](?:の|れらの)(?:\d{1,2}[社つ]の?)?(?:中|なか|うち)|[そこ]の\d{1,2}[社つ]|其中|[这那](?:些|[几\d二两三四五六七八九十]{1,2}[家个])"
    r"|\b(?:of|among|from|between) (?:these|those|them)\b|\b(?:these|those) (?:\d\d?|two|three|four|five|ten)\b"
)
COUNT = re.compile(
    r"(?:トップ|ベスト|上位|前|\b(?:top|first|best|next) ?)(?P<top>{n})(?![\d万.%mk]) ?[社件家个名位]?"
    r"|(?<![\d.,])(?P<many>{n}) ?(?:[社件家](?![員电])|(?=(?:more|companies|firms|employers)\b))".replace(
        "{n}", r"\d{1,3}|[一二两三四五六七八九十]{1,3}|(?:two|three|four|five|six|seven|eight|nine|ten|twenty)\b"
    )
)
FILLER = whole(
    "探して|探す|教えて|見せて|知りたい|出して|検索"
    "|一覧|リスト|おすすめ|ください|下さい|お願い|あります|ある|どこ|本社|条件|平均|毎?月"
    "|以上|業|系|円|くらい|ぐらい|程度|もう少し|少し|じゃあ?|やっぱり?|日本|データ|[がはをのでにかてねよともなやだ]|して|たい|です|ます|いい|ない"
    "|有没有|有哪些|哪些|哪家|什么|推荐|帮我|给我|一下|一些|几家|看看?|列出|查|找|搜索?|筛选|想要?|总部|位于|每月|左右|比较|一点|那么?"
    "|改成|改为|换成|而且|并且|还是|数据|[的在是有和或且又与请我吗呢吧啊了要业类都就到把再更家点些很]"
    "|find|show|list|search|give|tell|get|looking|look|want|need|like|recommend|suggest|see|me"
    "|i'm|i'd|i|please|can|could"
    "|you|your|my|which|what|who|where|that|there|are|is|has|have|having|do|does"
    "|offer(?:ing|s)?|with|and|or|but|the|an?|in"
    "|at|of|for|to|on|from|about|around|between|than|some|all|average|annual|per|month|year|yen|based|located|hq|japan(?:ese)?"
    "|headquartered|head offices?|company|now|then|how|instead|make|it|actually|ok(?:ay)?|first|data"
    "|filter|limit|condition"
    "|criteri(?:a|on)|requirement|bit|even|very|slightly|lower|raise|change|hours|(?:to )?work (?:at|for|in)"
)
