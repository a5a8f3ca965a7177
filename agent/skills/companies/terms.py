"""The official Japanese terms that the data comes with, for those who do not read them yet."""

from ...phrase import Phrase

_TERMS = {
    "水産・農林業": ("fishery and farming", "农林水产"),
    "鉱業": ("mining", "矿业"),
    "建設業": ("construction", "建筑"),
    "食料品": ("foods", "食品"),
    "繊維製品": ("textiles", "纺织"),
    "パルプ・紙": ("pulp and paper", "造纸"),
    "化学": ("chemicals", "化工"),
    "医薬品": ("pharmaceuticals", "医药"),
    "石油・石炭製品": ("oil and coal", "石油煤炭"),
    "ゴム製品": ("rubber", "橡胶"),
    "ガラス・土石製品": ("glass and ceramics", "玻璃陶瓷"),
    "鉄鋼": ("steel", "钢铁"),
    "非鉄金属": ("non-ferrous metals", "有色金属"),
    "金属製品": ("metal products", "金属制品"),
    "機械": ("machinery", "机械"),
    "電気機器": ("electronics", "电气设备"),
    "輸送用機器": ("transport equipment", "运输设备"),
    "精密機器": ("precision instruments", "精密仪器"),
    "その他製品": ("other products", "其他制造"),
    "電気・ガス業": ("power and gas", "电力燃气"),
    "陸運業": ("land transport", "陆运"),
    "海運業": ("shipping", "海运"),
    "空運業": ("air transport", "航空"),
    "倉庫・運輸関連": ("warehousing", "仓储物流"),
    "情報・通信業": ("IT and communications", "信息通信"),
    "卸売業": ("wholesale and trading", "批发贸易"),
    "小売業": ("retail", "零售"),
    "銀行業": ("banking", "银行"),
    "証券、商品先物取引業": ("securities", "证券期货"),
    "保険業": ("insurance", "保险"),
    "その他金融業": ("other finance", "其他金融"),
    "不動産業": ("real estate", "房地产"),
    "サービス業": ("services", "服务业"),
    "製造業": ("manufacturing", "制造业"),
    "情報通信業": ("information and communications", "信息通信业"),
    "対象正社員": ("regular staff", "正式员工"),
    "正社員": ("regular staff", "正式员工"),
    "対象労働者": ("all staff covered", "全体适用员工"),
    "対象とする労働者すべて": ("all staff covered", "全体适用员工"),
    "基幹的な職種": ("core jobs", "核心岗位"),
    "総合職": ("career track", "综合职"),
    "一般職": ("clerical track", "一般职"),
    "契約社員": ("contract staff", "合同工"),
    "その他": ("other staff scope", "其他范围"),
    "EDINET コードリスト": ("EDINET code list", "EDINET 代码表"),
}


def term(japanese: str) -> Phrase:
    """An industry, a staff group or a source. One we have no translation for stays as it is."""
    return Phrase(japanese, *_TERMS.get(japanese, (japanese, japanese)))
