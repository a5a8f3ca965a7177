"""The ordinary words of a question about work, which are no part of an employer's name."""

import re

# Words of the question itself. Some are also the name of a listed company.
TOPICS_JA = (
    "平均年収|平均年齢|平均|年収|初任給|給料|給与|月給|賃金|待遇|ボーナス|残業時間|残業代?|有給"
    "|有休|休日|休み|福利厚生|評判|口コミ"
    "|評価|将来性|安定性?|離職率|勤続年数|社風|雰囲気|職場|労働環境|働き|面接|説明会|選考|内定先?"
    "|採用|就職先?|就活|転職先?|入社"
    "|インターンシップ|インターン|エントリーシート|エントリー|ホワイト|ブラック|キャリア|エンジニア"
    "|ワークライフバランス|企業研究"
    "|従業員数?|社員数?|女性|管理職|情報(?!システム)|業績|比較|違い|志望"
    "|リモートワーク|テレワーク|在宅勤務|勤務地|転勤|研修|ビザ|本社|資本金|業種|強み|弱み|長所|短所"
)
_OTHER_JA = (
    "会社|企業|仕事|業界|職種|新卒|中途|外国人|留学生|日本人?|中国|海外|東京|大阪|外資系?|日系|大手"
    "|中小|ベンチャー|スタートアップ"
    "|メーカー|商社|銀行|金融|コンサル|公務員|IT|ES|SE|AI|OB|大学院?|理系|文系|営業|総合職|技術職"
    "|自分|私|僕|俺|友達|先輩|今日|明日"
    "|明後日|昨日|来週|今週|先週|来月|今度|来年|今年|最近|将来|今|前|次|他|別|方|一番|両方|両社"
    "|[二三2-9]社|御社|貴社|弊社|同社"
    "|[月火水木金土日]曜日?|[一二三]次|最終|第一|結局|正直|実際|本当|全部|何|中|上|下|表|点|面|所"
    "|気|人|時間|おすすめ|オススメ"
    "|アリ|ナシ|グラフ|チャート|データ|メリット|デメリット|ランキング|スコア|バイト|アルバイト"
    "|オファー|ポイント|イメージ|リスト"
)
TOPICS_ZH = (
    "这家|这个公司|公司|怎么样|怎样|咋样|如何|好不好|到底|值得|适合|工资|薪资|薪水|待遇|年薪"
    "|年收入?|起薪|加班|福利|前景|发展"
    "|工作|面试|实习|校招|口碑|评价|氛围|稳定|那边|哪个|哪家|哪边|相比|比较|对比|offer|是不是|靠谱|平均"
)
_OTHER_ZH = (
    "[我你他她它]们?|这.*|那.*|哪.*|什么|两.*|它们"
    "|大厂|外企|日企|国企|企业|明天|今天|后天|下周.?|前面.*|刚才.*|一下|一起|留学生|觉得"
)
_WORDS_EN = (
    "a about also am an and any anything apply applying are as at average be benefits best better between both but by "
    "can career careers companies company compare comparison could culture did do does employer employers engineer "
    "engineers english es february for friday from give good got graduate has have he hello help hey hi his hmm hours "
    "how hr i i'd i'll i'm i've if in intern internship interview is it it's its january japan japanese job jobs "
    "just keep let let's like look me monday more my new next no not now of offer ok okay on one or osaka other "
    "overtime pay people pk place please pros put rate rating really review reviews salary saturday she should show "
    "side so some starting sunday table tell than thanks that the their them then there these they think thinking "
    "this those thoughts thursday to today tokyo tomorrow tuesday two us versus vs want was we wednesday well what "
    "what's which who why will with work working workplace would yes you your first second last add china chinese "
    "how's march april may june july august september october november december ai cs jpy yen"
)
ENGLISH = frozenset(_WORDS_EN.split())
_COMMON = re.compile(rf"{TOPICS_JA}|{_OTHER_JA}|{TOPICS_ZH}|{_OTHER_ZH}|[\d.,万円年月日時卒]")
_LONGEST_WORD = 12
# What is joined to a name without making another employer of it: ソニー希望, トヨタ研究職, 索尼笔试.
ASIDE = re.compile(
    "希望|勤務|出身|以外|自体|本体|全体|自身|一択|関連|関係|系列|傘下|子会社|製品|社長|人事|工場|見学|訪問|内々定|合格|辞退"
    "|書類|適性|応募|履歴書|面談|提出|締|試験|早期|[夏冬秋春]季?$|[一二三]次|最終|最高|同様|時代|対策|対$|[職部課岗]$|部門"
    "|笔试|网申|宣讲|简历|[一二三终]面|程序员|工程师|研发|应届|总部|员工|内部|目前|去年|整体|一般|一年|每|真|感觉|听说|适不"
    "|^这?[两二三四五六][家社个]|不|激務|高給|倍率|難易度|人気|前途|上班|入职|招|离职|年假|假期|规模"
    r"|(?i:^ ?(?:web|spi|gd|og|co|inc|ltd|corp\w*|motors?|hq|software|summer|winter|online|coding|entry)\b)"
)


def is_common(written: str) -> bool:
    return all(word in ENGLISH for word in written.lower().split()) or _is_common_words(written)


def _is_common_words(written: str) -> bool:
    """Each place is tried once. A pattern that repeated the words would try every way to cut 今日今日今日…"""
    ends, last = {0}, len(written)
    for start in range(last if "\n" not in written else 0):
        if start in ends and last not in ends and _COMMON.match(written, start):
            stops = (*range(start + 1, min(start + _LONGEST_WORD + 1, last)), last)
            ends.update(stop for stop in stops if _COMMON.fullmatch(written, start, stop))
    return last in ends
