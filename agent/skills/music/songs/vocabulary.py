"""The moods, genres and languages of the song list: what each is called, and the words that ask for it."""

from dataclasses import dataclass

from ....phrase import Phrase


@dataclass(frozen=True)
class Tag:
    label: Phrase
    words: str
    """A pattern over lower-case text. Latin words match from their start; `\\b` ends one."""


def _tag(ja: str, en: str, zh: str, words: str) -> Tag:
    return Tag(Phrase(ja, en, zh), words)


# Earlier entries use up their words: "sad song" asks for a sad one, and a bare "sad" for comfort.
MOODS = {
    "heartbreak": _tag(
        "失恋した心に寄り添う",
        "for a broken heart",
        "陪你走过失恋",
        r"失恋|失戀|[振ふフ]られ|別れた|分手|被甩|heart ?br[eo]|broken heart|br(?:eak|oke)[ -]?up|dumped",
    ),
    "sad": _tag(
        "切ない気持ちにひたれる",
        "for sitting with a sad feeling",
        "适合沉浸在伤感里",
        r"悲しい(?=曲|歌|音楽|の[がをは])|泣け|泣きたい|切な|せつな|伤感|傷感|悲伤的|催泪|想哭|melanchol|tearjerk|cry\b"
        r"|(?<=something )sad|sad(?= (?:\S+ )?(?:song|music|one|track|tune|ballad))|sadder",
    ),
    "cheer": _tag(
        "背中を押してくれる",
        "to give you courage",
        "能给你打气",
        r"元気|応援|励ま|はげま|勇気|やる気|頑張|がんば|前向き|励志|勵志|鼓励|打气|加油|动力|振作|正能量"
        r"|cheer (?:me )?up|motivat|encourag|inspir|uplift|confiden|courage",
    ),
    "focus": _tag(
        "集中したいときに合う",
        "for concentrating",
        "适合专心做事时听",
        r"集中|勉強|作業|読書|宿題|レポート|bgm|学习|學習|专注|看书|复习|作业|论文|stud(?:y|ying)\b|focus|concentrat|homework|reading",
    ),
    "calm": _tag(
        "ゆっくり心を休められる",
        "for winding down",
        "能让人放松下来",
        r"落ち着|おちつ|リラックス|癒|いやさ|静か|穏やか|ゆっくり|ゆったり|のんびり|まったり|しっとり"
        r"|眠|寝る|寝れ|寝られ|チル|疲れ|つかれ"
        r"|不安|緊張|心配|放松|放鬆|安静|安靜|舒缓|轻松|平静|睡|累|疲惫|焦虑|紧张|担心|慢"
        r"|calm|relax|chill|quiet|slow|sleep|bedtime|sooth"
        r"|mellow|peaceful|soft|tired|exhaust|anxi|nervous|worr|stress|unwind",
    ),
    "warm": _tag(
        "そっと寄り添ってくれる",
        "to keep you company",
        "能温柔地陪着你",
        r"悲し|かなし|寂し|さみし|さびし|淋し|落ち込|へこ|凹|つら[いく]|辛[いく]|しんど|孤独|優し|やさし|慰め|温か|あたたか"
        r"|难过|難過|伤心|傷心|寂寞|孤单|不开心|心情不好|低落|郁闷|治愈|温暖|温柔|安慰"
        r"|sad\b|lonel|alone|(?:feel\w{0,9}|i'?m|am|bit|so) (?:down|blue|low)\b|depress"
        r"|comfort|unhappy|not happy|gentle|warm|bad day",
    ),
    "intense": _tag(
        "気持ちを発散できる",
        "for letting off steam",
        "适合尽情发泄",
        r"激し|イライラ|いらいら|ムカ|むかつ|怒|腹が?立|発散|ストレス|筋トレ|かっこい|カッコい|生气|生氣|烦|发泄|解压|燃|热血|健身"
        r"|angry|mad\b|furious|frustrat|annoyed|intense|aggress|loud|work ?out|gym|powerful",
    ),
    "upbeat": _tag(
        "気分が明るくなる",
        "to brighten your mood",
        "让心情变明亮",
        r"明る|楽し|たのし|嬉し|うれし|幸せ|ハッピー|テンション|ノリ|盛り上|アップテンポ|ドライブ|ランニング|運動|朝|パーティ"
        r"|开心|開心|高兴|快乐|快樂|欢快|轻快|嗨|心情好|跑步|运动|开车|早上|派对"
        r"|happ(?:y|ier)|upbeat|cheerful|energ|fun\b|part(?:y|ies)|excit|lively|fast"
        r"|good mood|runn|jogg|driv(?:e|ing)|morning|celebrat",
    ),
    "love": _tag(
        "恋する気持ちを歌った",
        "about being in love",
        "唱出恋爱心情",
        r"恋|ラブソング|片思い|片想い|デート|結婚|情歌|爱情|愛情|浪漫|约会|婚礼"
        r"|love songs?|(?:in|about) love|romanti|crush|wedding",
    ),
    "nostalgic": _tag(
        "懐かしい気持ちになれる",
        "for a nostalgic mood",
        "让人怀念过去",
        r"懐かし|なつかし|ホームシック|故郷|ふるさと|思い出|怀旧|怀念|想家|家乡|回忆"
        r"|nostalg|homesick|miss (?:my )?(?:home|family)",
    ),
    "farewell": _tag(
        "別れと旅立ちに合う",
        "for a farewell",
        "适合告别时听",
        r"卒業|別れ|旅立|毕业|离别|告别|graduat|farewell|goodbye",
    ),
    "spring": _tag("春に聴きたい", "for spring", "适合春天听", r"春|桜|樱花|spring\b|sakura|cherry blossom"),
    "summer": _tag("夏に聴きたい", "for summer", "适合夏天听", r"夏|summer|beach"),
    "autumn": _tag("秋に聴きたい", "for autumn", "适合秋天听", r"秋|autumn"),
    "winter": _tag("冬に聴きたい", "for winter", "适合冬天听", r"冬|雪|クリスマス|圣诞|winter|snow|christmas"),
    "rain": _tag("雨の日に合う", "for a rainy day", "适合雨天听", r"雨|rain(?:y|ing)?\b"),
    "night": _tag("夜に聴きたい", "for the night", "适合夜里听", r"夜|晚上|night"),
}

GENRES = {
    "citypop": _tag("シティポップ", "city pop", "City Pop", r"シティ[ー・]?ポップ|city ?pop|城市流行"),
    "kpop": _tag("K-POP", "K-pop", "韩流", r"k[ -]?pop|kポップ|韓国|韩[国语文流]|korean"),
    "ghibli": _tag("ジブリ", "Ghibli", "吉卜力", r"ジブリ|吉卜力|宫崎骏|宮崎駿|(?:studio )?ghibli"),
    "anime": _tag("アニメ", "anime", "动漫", r"アニメ(?:ソング)?|アニソン|动漫|動漫|动画|二次元|anime|anison"),
    "lofi": _tag("ローファイ", "lo-fi", "Lo-fi", r"ローファイ|lo[ -]?fi"),
    "hiphop": _tag("ヒップホップ", "hip-hop", "说唱", r"ヒップホップ|ラップ|说唱|嘻哈|hip[ -]?hop|rap\b"),
    "metal": _tag("メタル", "metal", "金属", r"(?:ヘビー|ヘヴィ)?メタル|ヘビメタ|重?金属|(?:heavy )?metal\b"),
    "rock": _tag("ロック", "rock", "摇滚", r"(?<![ァ-ヶ])ロック|摇滚|搖滾|(?:j-?)?rock\b"),
    "jazz": _tag("ジャズ", "jazz", "爵士", r"ジャズ|爵士|jazz"),
    "classical": _tag("クラシック", "classical", "古典", r"クラシック|古典|classical"),
    "instrumental": _tag(
        "インストゥルメンタル",
        "instrumental",
        "纯音乐",
        r"インスト(?:ゥルメンタル)?|ピアノ|歌詞[のが]?な[いし]|纯音乐|轻音乐|钢琴|没有歌词"
        r"|instrumental|piano|(?:no|without) (?:lyrics|vocals|words)",
    ),
    "dance": _tag(
        "ダンス", "dance", "舞曲", r"ダンス|踊|テクノ|舞曲|跳舞|电音|电子|danc(?:e|ing)|edm|electro|disco\b|techno\b"
    ),
    "rnb": _tag("R&B", "R&B", "R&B", r"r&b|rnb|ソウル|soul\b|funk"),
    "ballad": _tag("バラード", "ballad", "抒情", r"バラード|抒情|ballad"),
    "folk": _tag("フォーク", "folk", "民谣", r"フォーク|アコースティック|民谣|民謠|folk|acoustic"),
    "country": _tag("カントリー", "country", "乡村", r"カントリー|乡村|(?<!my )(?<!home )country"),
    "reggae": _tag("レゲエ", "reggae", "雷鬼", r"レゲエ|雷鬼|reggae\b"),
    "enka": _tag("演歌", "enka", "演歌", r"演歌|enka"),
    "oldies": _tag("懐メロ", "oldies", "老歌", r"懐メロ|昭和|昔の|古い|老歌|oldies|old (?=song|music)"),
    "pop": _tag("ポップス", "pop", "流行", r"ポップス?|流行(?=歌|音乐)|pop\b"),
}

LANGUAGES = {
    "ja": _tag(
        "日本の曲",
        "Japanese",
        "日语",
        r"日本語?(?=の(?!勉強)|で歌)|邦楽|(?<![学习])日[语語文]|日本(?=的?(?:歌|音乐))"
        r"|(?<!studying )(?<!study )(?<!learning )japanese|j(?=[ -]?(?:pop|rock|ポップ))",
    ),
    "zh": _tag(
        "中国語の曲",
        "Chinese",
        "中文",
        r"中国語?(?=の|的?歌)|台湾|中文|[华華国]语|華語|chinese|mandarin|mando(?=pop)|c(?=-?pop)",
    ),
    "en": _tag("英語の曲", "English", "英语", r"英語|洋楽|英[文语]|欧美|english|western"),
}

TAGS = {**LANGUAGES, **GENRES, **MOODS}
FOR_EMOTION = {
    "happy": "upbeat",
    "sad": "warm",
    "tired": "calm",
    "anxious": "calm",
    "angry": "intense",
    "lonely": "warm",
}
