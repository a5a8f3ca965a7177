"""One key for the many ways a name is written: width, case, punctuation, legal form, Chinese character forms."""

import re

from agent.text.folding import normal_width, single_spaced

# Simplified and older forms, each followed by the form used in Japanese company names.
_PAIRS = (
    "丰豊豐豊东東电電产産产産业業银銀证証證証险険车車动動机機铁鉄鐵鉄钢鋼设設药薬藥薬制製乐楽樂楽马馬罗羅尔爾"
    "岛島嶋島滨浜濱浜泽沢澤沢关関關関广広廣広户戸冈岡库庫优優资資红紅丽麗轮輪纺紡织織邮郵运運输輸图図书書"
    "报報讯訊闻聞视視联聯际際國国會会学学學学团団乡郷龙竜华華为為腾騰亚亜软軟网網视視长長门門间間阳陽陆陸"
    "飞飛馆館饮飲农農矿鉱鑛鉱盐塩义義园園宝宝寶宝胶膠气気氣気开開发発發発总総综総總総经経济済贸貿货貨创創"
    "讲講谈談钟鐘计計测測术術艺芸兴興冢塚萨薩穗穂爱愛欧欧无無组組积積荣栄榮栄挥揮场場岭嶺桥橋桜桜樱桜仓倉"
    "备備务務实実圆円时時顺順达達迈邁进進连連锁鎖乌烏鸟鳥鱼魚鹤鶴龟亀齐斉斋斎驿駅髙高﨑崎德徳黑黒惠恵写写"
    "纸紙线線维維纤繊质質检検环環热熱灯灯烟煙酿醸药薬医医疗療护護养養宫宮传伝亿億价価众衆储儲银銀庆慶应応"
    "ァアィイゥウェエォオャヤュユョヨヂジヅズヶケ"
)
_FOLD = str.maketrans(_PAIRS[::2], _PAIRS[1::2])

JAPANESE_FORM = (
    r"株式[会會]社|有限会社|合同会社|合資会社|合名会社|相互会社|\(株\)|\(有\)|(?:一般|公益)[社財]団法人"
    r"|独立行政法人|国立研究開発法人|社会福祉法人|医療法人(?:社団)?|学校法人"
)
_FORM = re.compile(
    rf"{JAPANESE_FORM}|カブシキ[ガカ]イシ[ャヤ]|(?:股份)?有限公司|\(定款.*|\(旧.*"
    r"|(?<![\s,])(?:[\s,]++(?:co|company|corp|corporation|inc|incorporated|ltd|limited|llc|k\.?k|kabushiki kaisha)"
    r"\b\.?){1,8}\s*$"
    r"|\bco\.?\s*+,?\s*ltd\.?$|^the\s",
    re.IGNORECASE,
)
_HOLDING = re.compile(
    r"(?:ホールデイングス?|フイナンシヤルグループ|グループ|本社|holdings?|financialgroup|group|hd|fg|集団|控股){1,8}$"
)
_NOISE = re.compile(r"[^\w&]|_")


def plain(text: str) -> str:
    """Full-width letters and half-width kana in their ordinary forms."""
    return single_spaced(normal_width(text))


def fold(text: str) -> str:
    return _NOISE.sub("", text.lower().translate(_FOLD))


def short_name(name: str) -> str:
    """The name without its legal form."""
    return _FORM.sub("", plain(name)).strip(" ,") or plain(name)


def name_key(name: str) -> str:
    return fold(short_name(name))


def stem(key: str) -> str:
    """A key without "Holdings" or "Group"."""
    return _HOLDING.sub("", key) or key


def has_legal_form(name: str) -> bool:
    return re.search(JAPANESE_FORM, plain(name)) is not None
