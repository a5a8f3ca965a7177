"""Where the dictionary's reading is not the everyday one, or depends on the words around it."""

import re
from dataclasses import dataclass

from .morphs import Morph

_FOOD = (
    "カレー|料理|食|味|ラーメン|キムチ|スープ|ソース|鍋|唐辛子|わさび|麻婆|四川|麺|たれ|スパイス|胡椒|こしょう|甘|"
    "おいし|美味|舌|火鍋|弁当|おかず|お菓子|ピリ|激辛"
)
_HARDSHIP = "仕事|就活|勉強|生活|毎日|別れ|経験|思い|気持ち|人生|練習|残業|バイト|寂し|悲し|泣|病気|[なる]のが|ないの"
_OPENS = "ドア|戸|扉|窓|店|鍵|かぎ|穴|ふた|蓋|銀行|窓口|図書館|食堂|門|郵便局|スーパー|時"
_PEOPLE = (
    "担当|外国|海外|人事|受付|会社|社員|学生|男|女|女性|男性|初めて|地元|近所|年配|年上|目上|出身|在住|希望|お持ち|"
    "お住まい|お越し|お急ぎ|担当者|店員|先輩|一般|次"
)
_NATIONS = "日本|中国|韓国|台湾|ベトナム|ネパール|アメリカ|インド|タイ|フランス|ドイツ|イギリス|国|[一-龠ァ-ー]人"
_CHARACTER = "優しい|やさしい|若い|偉い|詳しい|親切な|素敵な|すてきな|立派な|有名な|上品な|きれいな|どんな|どのような"
# After 方: it is one of two things compared, or a direction.
_COMPARED = (
    r"が(?:ずっと|もっと|少し)?(?:いい|よ[いかくろ]|[一-龠]{1,2}[ぁ-ん]{0,2}(?:い(?!ま)|かった)|好き|楽|便利|上手)"
)
_TOWARDS = "へ|[にを](?:行|向|見|歩|進|曲|あ[りる])|から"
_ADDRESSED = "ください|下さい|どうぞ|こちら|お願い|いらっしゃ|いますか|いませんか|窓口|受付|対象|募集|歓迎"
_PLACES = "道|通り|先|横|そば|前|上|下|中|右|左|ところ"
_FORMS = (
    "過去|現在|完了|進行|否定|辞書|可能|受身|使役|命令|意向|普通|丁寧|ます|(?:^|[、。「・はのとをが])(?:て|た|ない)"
)
_MONTH = r"(?:[0-9０-９一二三四五六七八九十来今先毎翌]月の?)"


@dataclass(frozen=True)
class Rule:
    """In a word that starts with `word`, the reading `wrong` becomes `right` when every given pattern is found."""

    word: str
    wrong: str
    right: str
    before: str = ""
    """Must end where the word starts."""
    after: str = ""
    """Must start where the word ends."""
    near: str = ""
    """Anywhere in the sentence."""
    base: str = ""
    """The dictionary form, where the other reading is another verb."""

    def applies(self, morph: Morph, before: str, after: str) -> bool:
        return bool(
            morph.reading.startswith(self.wrong)
            and re.match(self.word, morph.text)
            and re.search(f"(?:{self.before})$", before)
            and re.match(self.after, after)
            and re.search(self.near, before + after)
        )


# A later rule sees what an earlier one did, so the narrower of two stands last.
RULES = (
    # The formal or literary reading, where people say another.
    Rule("日本(?!銀行|放送|郵[便政船]|電[気信]|通運|生命|武道館|製鉄)", "にっぽん", "にほん"),
    Rule("明後日", "みょうごにち", "あさって"),
    Rule("一昨日", "いっさくじつ", "おととい"),
    Rule("私$", "わたくし", "わたし"),
    Rule("汚[れさしすせそ]", "けが", "よご"),
    Rule("身体$", "しんたい", "からだ", after="[をがにはの]"),
    Rule("(?:十|10|１０)日", "とうか", "とおか"),
    Rule("一歩$", "はじめ", "いっぽ", after="(?!さん|くん|君)"),
    Rule("八百$", "やお", "はっぴゃく", after="(?!屋|長|万)"),
    Rule("描[かきくけこい]", "えが", "か", near="絵|イラスト|漫画|マンガ|地図"),
    Rule("被[らりるれろっ]", "こうむ", "かぶ", before="(?<!害|惑|響|恵|失|撃)[をはも]"),
    Rule("弾[かきくけこい]", "はじ", "ひ", near="ピアノ|ギター|バイオリン|ベース|楽器|曲|琴|三味線"),
    Rule("目下$", "もっか", "めした", after="の[人者]|に"),
    Rule("北の方$", "きたのかた", "きたのほう"),
    Rule("間$", "ま", "あいだ", before="^|の", after="に(?![合あ])"),
    Rule("便$", "びん", "べん", before="^|交通の", after="[がはも](?:いい|よ|良|悪)"),
    Rule("白け", "しら", "しろ", after="ば", base="白い"),
    Rule("化$", "か", "ば", after="け"),
    Rule("員数$", "いんずう", "いんすう", before="[一-龠]"),
    Rule("通り$", "どお", "とお", after="ま[すせし]"),
    Rule("体$", "からだ", "たい", before="ます|である"),
    Rule("体$", "たい", "からだ", after="全体|中"),
    Rule("抱[かきくけこい]", "いだ", "だ", near="赤ちゃん|子供|子ども|猫|犬|ぬいぐるみ"),
    Rule("[0０]$", "ぜろ", "れい", after="時"),
    # Decided by the subject or the object.
    Rule("辛[いくかさそすけ]?", "つら", "から", near=_FOOD),
    Rule("辛[いくかさそすけ]?", "つら", "から", after="(?:もの|物|の)[がはも](?:好き|大好き|苦手|得意|平気|大丈夫)"),
    Rule("辛[いくかさそすけ]?", "から", "つら", before=f"(?:{_HARDSHIP})[がはも]?(?:とても|少し|本当に)?"),
    Rule("辛[さすそく]", "つら", "から", after="(?:を選|のレベル|控えめ|して)"),
    Rule("降り$", "お", "ふ", before=r"(?:雨|雪|あられ|ひょう)[がはもの][^、を]{0,6}", base="降る"),
    Rule("止め", "と", "や", before="(?:タバコ|たばこ|煙草|酒|の|会社|仕事|バイト)[をは]"),
    Rule("入れ$", "い", "はい", before="^[^を]*(?:中|部屋|教室|大学|会社|店|会場)には?", after="ま[すせ]|ない"),
    Rule("空い", "あ", "す", after="てい?る(?:電車|バス|道)"),
    Rule("開[いきくか]", "ひら", "あ", before=f"(?:{_OPENS})(?:が|は|も|に|まで|から)(?:まだ|もう)?", after="(?!れ)"),
    Rule("開い", "ひら", "あ", before="(?:まで|から)", after="て(?:い|ま|る)"),
    Rule("空[いきくか]", "す", "あ", before="(?:穴|席|手|時間|部屋|予定|日|午後|午前)[がはも]"),
    Rule("空[いきくか]", "あ", "す", before="(?:腹|なか|道|道路|電車|バス)[がはも]"),
    Rule("行っ", "い", "おこな", before="を", base="行う"),
    Rule("行っ", "おこな", "い", before=f"(?:{_PLACES})を|へ", base="行く"),
    Rule("通っ", "とお", "かよ", before="(?:学校|大学|大学院|塾|教室|病院|ジム|会社|高校|図書館)[にへ]", base="通う"),
    Rule("通っ", "かよ", "とお", before="を|(?:審査|選考|面接|試験|書類)[にが]", base="通る"),
    Rule("方$", "ほう", "かた", before=f"(?:{_PEOPLE})の", after="(?!が(?:いい|良|よ|多|少|高|安|好き|楽))"),
    Rule("方$", "ほう", "かた", after="(?:は|が|も)?(?:いらっしゃ|おっしゃ|どなた)"),
    Rule(
        "方$",
        "ほう",
        "かた",
        before="[こそあど]の",
        after=f"(?!{_COMPARED}|へ)",
        near="先生|さん|様|教授|部長|担当|どなた|誰",
    ),
    Rule("方$", "ほう", "かた", before="[こそあど]の", after="[はともにを]|の[おご名]|です"),
    Rule("方$", "ほう", "かた", before="あの", after="(?!が(?:いい|よ[いかろ]|良)|へ)"),
    Rule("方$", "ほう", "かた", before=f"(?:{_NATIONS})の", after=f"(?!{_COMPARED}|{_TOWARDS}|では|が[^、。]*です)"),
    Rule("方$", "ほう", "かた", before=_CHARACTER, after=f"(?!{_COMPARED}|だと思)"),
    Rule("方$", "ほう", "かた", before="[るうくすつむただ]|[なた]い", after="[はも]|には|を募集", near=_ADDRESSED),
    Rule("方$", "ほう", "かた", after="(?:と|に)お?(?:会|話|聞|尋|相談|結婚)|[はがも](?:何人|何名)?いま[すせし]"),
    Rule("行っ", "い", "おこな", after="た(?:変更|操作|調査|実験|研究|検査|処理|分析)", base="行う"),
    Rule("空$", "そら", "から", before="(?<!の)[がはも]", after="で[すし]|だ|に[なし]|のまま"),
    Rule("行$", "こう", "ぎょう", before="[ぁ-ん]|[0-9] ", after="[はがをにもの目]|$"),
    Rule("表$", "おもて", "ひょう", before="[A-Za-z]の"),
    Rule("値$", "ね", "あたい", after="(?!が張|[をが](?:上|下|つけ|付|切))"),
    Rule("種$", "しゅ", "たね", after="[をが](?:[ま蒔植]|飛)"),
    Rule("後$", "ご", "あと", before="^|[ぁ-ん、「](?<![そこ]の)"),
    Rule("元$", "げん", "もと", after="[のに]", before="^|[^0-9０-９一-龠]"),
    Rule("市場$", "しじょう", "いちば", near="魚|野菜|果物|買い物|新鮮|朝|屋台"),
    Rule("人気$", "にんき", "ひとけ", after="[のが](?:ない|少ない)(?:夜|道|場所|公園|路地|森|山)"),
    Rule("空$", "そら", "から", after="の(?:箱|瓶|びん|缶|ボトル|ペットボトル|コップ|容器|袋)|っぽ"),
    Rule("金$", "きん", "かね", after="(?:がない|がかか|を払|を貸|を借|を稼)"),
    Rule("角$", "かく", "かど", after="[をにでの]"),
    Rule("表$", "ひょう", "おもて", near="裏|に出[るてたま]"),
    Rule("分別$", "ふんべつ", "ぶんべつ", near="ごみ|ゴミ|資源|プラスチック|ペットボトル|缶|燃え|収集|回収"),
    Rule("分別$", "ふんべつ", "ぶんべつ", after="する|し[てまたな]|され|の(?:ルール|仕方|方法)"),
    Rule("心中$", "しんじゅう", "しんちゅう", after="を?お?察|は?(?:穏やか|複雑)|を(?:語|明か|打ち明)"),
    Rule("額$", "がく", "ひたい", near="汗|熱|しわ"),
    # Decided by the next or the last word.
    Rule("何$", "なに", "なん", after="曜|[時分秒年月日人回個本枚冊歳度階番杯匹台点社件]|で[すし]|だ"),
    Rule("何$", "なん", "なに", after="色|語|好き"),
    Rule("形$", "かたち", "けい", before=_FORMS),
    Rule("形$", "がた", "けい", before=_FORMS),
    Rule("色$", "しょく", "いろ", before="何"),
    Rule("中$", "ちゅう", "じゅう", before="今年|来年|今日|明日|[一1１]晩|世界|日本|体|家|部屋|国"),
    Rule(
        "[一1１]日$", "いちにち", "ついたち", before=_MONTH, after="(?!中|間|[0-9０-９一二三四五六七八九]|あたり|だけ)"
    ),
    Rule("[一1１]日$", "いちにち", "ついたち", after="から|付"),
    Rule("一目$", "いちもく", "ひとめ", after="(?!置|散|瞭)"),
    Rule("二言$", "にごん", "ふたこと", after="(?!は[な無])"),
    Rule(
        "十分$",
        "じゅうぶん",
        "じゅっぷん",
        before="歩いて|徒歩で?|約|(?<!今)まで|電車で|バスで|[0-9０-９一二三四五六七八九十]時(?:間)?",
    ),
    Rule(
        "十分$",
        "じゅうぶん",
        "じゅっぷん",
        after="(?:も|ほど|くらい|ぐらい|だけ)?(?:待|かか|遅[れ刻]|早[くめ]|休憩|おき|間|以[内上])|だけ",
    ),
)


def has_rule(morph: Morph) -> bool:
    """Whether its reading is one that the words around it decide."""
    return any(re.match(rule.word, morph.text) for rule in RULES if rule.before or rule.after or rule.near)


def correct(sentence: list[Morph], text: str) -> None:
    """Apply the rules to a sentence of `text`."""
    if not sentence:
        return
    first, last = min(morph.start for morph in sentence), max(morph.end for morph in sentence)
    for morph in sentence:
        before, after = text[first : morph.start], text[morph.end : last]
        for rule in RULES:
            if rule.applies(morph, before, after):
                morph.read_as(rule.right + morph.reading[len(rule.wrong) :])
                morph.node["orig"] = rule.base or morph.base
