"""Industries as students name them, and the official ones that each stands for."""

from typing import NamedTuple

from ....phrase import Phrase


class Sector(NamedTuple):
    label: Phrase
    words: str
    """A pattern, for lowered text."""
    official: tuple[str, ...]
    """Parts of the stock exchange's and the ministry's names."""


def _sector(label: str, words: str, official: str) -> Sector:
    return Sector(Phrase(*label.split("/")), words, tuple(official.split()))


_MAKERS = "製造 食料品 繊維 パルプ 化学 医薬品 石油 ゴム ガラス 鉄鋼 金属 機械 機器 その他製品"
SECTORS = {
    "it": _sector(
        "情報・通信/IT and communications/信息通信",
        r"情報・?通信|通信|ソフトウェア|システム|テック|互联网|软件|信息(?:通信|技术)?|科技|计算机|sier"
        r"|ict|tech(?:nology)?|software|internet|web|telecom\w*|information technology|communications?",
        "情報・通信 情報通信",
    ),
    "manufacturing": _sector(
        "製造業/manufacturing/制造业", r"メーカー|製造|ものづくり|制造商?|厂商|manufactur\w+|makers?", _MAKERS
    ),
    "electronics": _sector(
        "電気機器/electronics/电气设备",
        r"電気機器|電機|電子|家電|电子|电器|电气|electronics?|electrical",
        "電気機 電子部品",
    ),
    "automotive": _sector(
        "輸送用機器/transport equipment/运输设备",
        r"輸送用?機器|自動車|汽车|车企|auto(?:motive|mobiles?|makers?)?|cars?|carmakers?|transport equipment",
        "輸送用機",
    ),
    "machinery": _sector("機械/machinery/机械", r"機械|机械|machinery|machines?", "機械"),
    "precision": _sector(
        "精密機器/precision instruments/精密仪器", r"精密(?:機器|仪器)?|precision(?: instruments)?", "精密"
    ),
    "chemicals": _sector("化学/chemicals/化工", r"化学|化工|chemicals?|chemistry", "化学"),
    "pharma": _sector("医薬品/pharmaceuticals/医药", r"医薬品?|製薬|医药|制药|药企|pharma\w*|drugs?", "医薬品"),
    "food": _sector("食料品/foods/食品", r"食料?品|飲料|饮料|foods?|beverages?", "食料品"),
    "textiles": _sector("繊維/textiles/纺织", r"繊維|アパレル|纺织|服装|textiles?|apparel", "繊維"),
    "metals": _sector("鉄鋼・金属/steel and metals/钢铁和金属", r"鉄鋼|(?:非鉄)?金属|钢铁|steel|metals?", "鉄鋼 金属"),
    "materials": _sector(
        "紙・ゴム・ガラス/paper, rubber and glass/造纸、橡胶和玻璃",
        r"パルプ|製紙|ゴム|ガラス|造纸|橡胶|玻璃|paper|rubber|glass|ceramics",
        "パルプ ゴム ガラス 窯業",
    ),
    "construction": _sector("建設/construction/建筑", r"建設|建築|ゼネコン|建筑|建设|construction", "建設"),
    "real_estate": _sector("不動産/real estate/房地产", r"不動産|デベロッパー|房?地产|real estate|property", "不動産"),
    "finance": _sector("金融/finance/金融", r"金融|financ(?:e|ial)", "金融 銀行 証券 保険"),
    "banking": _sector("銀行/banking/银行", r"銀行|地銀|银行|bank(?:s|ing)?", "銀行"),
    "securities": _sector("証券/securities/证券", r"証券|证券|券商|securities|brokerages?", "証券"),
    "insurance": _sector("保険/insurance/保险", r"保険|生保|損保|保险|insur(?:ance|ers?)", "保険"),
    "trading": _sector(
        "卸売・商社/wholesale and trading/批发贸易",
        r"(?:総合|専門|综合)?商社|卸売?|貿易|贸易|批发|trading(?: houses?)?|wholesalers?|wholesale",
        "卸売",
    ),
    "retail": _sector("小売/retail/零售", r"小売り?|零售|retail(?:ers?)?", "小売"),
    "transport": _sector(
        "運輸・物流/transport and logistics/运输物流",
        r"運輸|物流|倉庫|运输|仓储|transport(?:ation)?|logistics|warehousing",
        "陸運 海運 空運 運輸",
    ),
    "land_transport": _sector("陸運/land transport/陆运", r"陸運|鉄道|陆运|铁路|rail(?:ways?|roads?)?", "陸運"),
    "shipping": _sector("海運/shipping/海运", r"海運|海运|航运|shipping", "海運"),
    "airlines": _sector("空運/air transport/航空", r"空運|航空|airlines?|aviation", "空運"),
    "energy": _sector(
        "エネルギー/energy/能源",
        r"エネルギー|電力|電気・ガス|ガス|石油|鉱業|能源|电力|燃气|矿业|energy|utilit(?:y|ies)|oil|gas|mining",
        "電気・ガス 石油 鉱業",
    ),
    "services": _sector("サービス業/services/服务业", r"サービス|服务|services?", "サービス"),
    "farming": _sector(
        "水産・農林/fishery and farming/农林水产", r"水産|農[林業]|农[林业]|水产|farming|agricultur\w+", "農 漁業"
    ),
}
