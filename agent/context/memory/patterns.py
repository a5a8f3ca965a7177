"""What a lasting fact looks like in English, Japanese and Chinese.

A pattern is searched in one clause. A person has one of each topic (a home, a major), so a new statement replaces
the old. Where they can have many (likes, allergies), the group `key` tells them apart.
"""

# English clauses are matched from their subject on, in lower case, with "I'm" and "I've" written out.
_I = r"^i (?:(?:now|currently|still|actually|also|just|recently|really|finally|already|have) )*"
_AM = _I + r"am (?:(?:now|currently|still|actually|also|originally|really|very|severely) )*"
_NO_MORE = r"^i (?:am )?(?:no longer|(?:do not|not)(?=.* any ?more)) "
_NOT_A_THING = (
    r"(?!(?:it|its|me|and|to$|you|your|that|this|these|those|them|him|her|what|how|when|the|a|an"
    r"|to (?:know|ask|hear|see))\b)"
)
_EN_FIELD = (
    r"(?:\w+ ){0,2}(?:\w{3,}(?:ics|ology|istry|ineering)|sciences?|studies|law|medicine|business|history|literature"
    r"|philosophy|architecture|design|art|music|education|finance|accounting|marketing|management|nursing|pharmacy"
    r"|maths?|agriculture|relations|tourism|journalism|geography)\b"
)
_EN_LANGUAGE = r"(?:japanese|english|chinese|mandarin|korean|french|german|spanish)\b(?! (?:lit|his|stu|art|cul|law))"
_EN_SCHOOL = r"(?:university|college|school|institute|academy)\b"
_EN_JOB = (
    r"(?:engineer|developer|programmer|teacher|nurse|doctor|designer|researcher|accountant|lawyer|chef|cook|translator"
    r"|consultant|manager|scientist|office worker)\b"
)
_EN_NATION = (
    r"(?:chinese|taiwanese|korean|japanese|vietnamese|nepali|nepalese|indonesian|thai|indian|malaysian|filipin[oa]"
    r"|burmese|mongolian|american|british|canadian|australian|french|german|italian|spanish|brazilian|mexican)"
)
_FIELD = (
    r"(?:[^\W留大入進进通见見在退休开放上同小中ぁ-ゖ]学(?![校生习院期部])"
    r"|経済|経営|法律|情報|建築|デザイン|歴史|会計|金融|教育|看護|観光"
    r"|国際関係|物理|心理|サイエンス|经济|计算机|建筑|设计|历史|会计|管理|工程|传媒|护理|艺术|音乐)"
)
_JA_IS = r"(?:です|だ|である|で$|でして|になりました|になった|に変わ|に変え)"
_JA_DOING = r"(?:て|で)(?:い?ます|い?る|いて|おり)"
_JA_NO_MORE = r"(?:て|で)い?(?:ません|ない)"
_JA_THING = r"(?P<key>[^\sはがもをに]{1,20}?)"
_WO = r"^我(?:现在|目前|已经|刚|最近|上个月|上周|今年|也|还|其实|一直|后来)*"
_ZH_THING = r"(?P<key>(?![你他她它这那])\w{1,15}?)"

# Things that have one value at a time: "my locker number", "指導教員", "我的房间号".
EN_ATTRIBUTE = (
    r"(?:name|number|id|code|address|birthday|anniversary|advis[oe]r|supervisor|professor|landlord|room|station|bank"
    r"|blood type|nickname|email|rent|budget|lab|seminar|club|visa|roommate)"
)
CJK_ATTRIBUTE = (
    r"(?:名前|番号|住所|誕生日|記念日|指導教員|指導教官|担任|最寄り?駅|血液型|あだ名|ニックネーム|アドレス|家賃|研究室|ゼミ|サークル|合言葉|在留期限"
    r"|名字|号码|学号|房间号|地址|生日|纪念日|导师|血型|昵称|邮箱|房租|社团|室友|暗号)"
)

PATTERNS: dict[str, tuple[str, ...]] = {
    "name": (
        r"^my (?:full |first |real )?name(?: is|'s) \w",
        r"^(?:you can |please |just |everyone |people )?calls? me (?!(?:back|at|on|in|when|if|later|tomorrow|a)\b)\w+$",
        rf"^(?:私の|僕の)?名前は.+{_JA_IS}",
        r".と申します",
        r"^(?:私は|僕は)?[^\sはをが]{1,12}と(?:いいます|言います)$",
        r"^(?:私のことは|私を)?[^\sはをが]{1,12}(?:と|って)呼んで",
        r"^我叫(?![了你他她外车])[\w· ]{1,12}$",
        r"^我的名字[是叫].|^我是小(?![学孩偷白])\w$",
        r"^(?:请|你可以)叫我(?!起)\w{1,6}$",
    ),
    "age": (
        _AM + r"\d\d(?: years? old| now|$)",
        _I + r"turned \d\d\b",
        rf"^(?:私は|僕は)?(?:今年で?|今)?[\d二三四五十一六七八九]{{2,3}}[歳才]{_JA_IS}",
        _WO + r"[\d二三四五十一六七八九]{2,3}岁了?$",
    ),
    "birthday": (
        r"^my birthday is (?!today|tomorrow|next|coming|soon)\w",
        _I + r"was born on \w",
        r"^(?:私の|僕の)?誕生日は.*月",
        r"^我的?生日[是在].*月",
    ),
    "origin": (
        rf"(?:{_AM}|{_I}come )from (?!now\b)\w",
        _AM + r"(?:\w+, )?an? [\w' -]*student from \w",
        _I + r"(?:was born|grew up) in [a-z]",
        _AM + _EN_NATION + "$",
        r"^my (?:home ?town|home country|nationality) is \w",
        rf".出身{_JA_IS}|.出身の(?:留学生|学生)|^(?:私の|僕の)?(?:出身地?|故郷|ふるさと|国籍)は.+{_JA_IS}",
        r"^(?:私は|僕は)?(?!.*(?:駅|家|学校|大学|寮|会社|バイト|メール|連絡))[^\sはがを]{1,12}から(?:来ました|参りました|来た留学生)",
        rf"^(?:私は|僕は)?(?:[ァ-ヺー]{{2,}}|中国|韓国|台湾|日本)人{_JA_IS}",
        _WO + r"是?来自.|^我的?(?:老家|家乡|故乡)[是在].|^我是从.+来的",
        r"^我是(?!.*[个的好坏新])\w{2,5}人$",
    ),
    "home": (
        rf"(?:{_I}live|{_AM}living) (?:in|near|at) (?!fear|hope|the (?:moment|past)|a world)\w",
        _I + r"(?:moved|relocated) (?:from .+ )?to (?!tears)\w",
        _NO_MORE + r"(?:live|living) ",
        rf"[にで](?:住ん|暮らし|一人暮らし?を?し){_JA_DOING}|.在住{_JA_IS}|[にへ]引っ?越し?(?:し?ました|し?た$|し?たん|し?たの|し?て$)",
        rf"もう.{{1,200}}に住ん{_JA_NO_MORE}",
        _WO + r"(?:住在|搬到|搬去|搬家到|从.+搬到|在.+(?:居住|生活$)|不住在?.+了).*",
    ),
    "school": (
        rf"(?:{_I}(?:study|attend|go to|transferred to|enrolled)|{_AM}(?:studying|enrolled|an? .{{0,100}}student)) "
        rf"(?:.{{0,200}}\bat |in )?(?:the {_EN_SCHOOL} of|{_EN_SCHOOL} of"
        rf"|(?!(?:to|at|the|a|in|for|after|before)\b)\w+ (?:\w+ )?{_EN_SCHOOL})",
        _AM + r"an? (?:[\w'-]+ ){0,3}student at \w",
        r"^my (?:university|school|college) is (?!(?:very|so|too|far|close|near|big|small|closed|in|on)\b)\w",
        rf"\w(?:大学院?|専門学校|語学校)(?:に通っ{_JA_DOING}|に(?:入学|編入|転校)し(?:まし)?た|に在[学籍]|の.{{0,8}}(?:学生|院生|年生){_JA_IS})",
        rf"[^\Wぁ-ゖ]大学院?で.{{0,200}}(?:勉強し|学ん|専攻し|研究し){_JA_DOING}",
        _WO + r"(?:在\w+(?:大学|学院|学校)(?:读|学|上学|念|留学)"
        r"|是\w{1,60}(?:大学|学院|学校)的?\w{0,60}生|就读于|转学?到\w+大学)",
    ),
    "study": (
        rf"(?:{_I}major|{_AM}majoring) in \w",
        r"^my (?:new )?(?:major|field of study|degree) is (?!(?:very|so|too|really|hard|difficult|boring)\b)\w",
        _I + rf"(?:changed|switched) (?:my )?majors?\b|{_I}switched (?:from .+ )?to {_EN_FIELD}",
        _I + rf"study (?!{_EN_LANGUAGE}|(?:at|in|on|for|with|every|hard|a|all|by|from|when|until|best|late|too|so|more"
        r"|better|alone|there|here|after|before|during|abroad|\w+ly|\d+)\b)\w",
        _AM + rf"studying (?!(?:for|at|in|with)\b){_EN_FIELD}",
        _AM
        + rf"an? (?:{_EN_FIELD} student|[\w -]+ major\b|[\w' -]*student (?:in|of|studying|majoring in) {_EN_FIELD})",
        _AM + r"(?:doing|getting|pursuing) (?:an?|my) (?:master'?s|bachelor'?s|phd|degree)(?: degree)? in \w",
        _NO_MORE + rf"(?:study|studying|major in) {_EN_FIELD}",
        rf"専攻し{_JA_DOING}|(?:専攻|専門|学部)[はを](?!.{{0,200}}(?:難し|大変|楽し)).{{1,200}}(?:{_JA_IS}|に変更し)|.専攻{_JA_IS}",
        rf"{_FIELD}を(?:勉強し|学ん|研究し){_JA_DOING}|学部の.{{0,4}}(?:学生|年生){_JA_IS}",
        r"^我的?专业(?:是|改|换|变).",
        _WO + r"(?:主修.|转专业|换专业|把专业[改换]|转到.+(?:专业|系)|改学.|是\w+(?:专业|系)的)",
        _WO + rf"(?:是|正?在\w*?)?(?:学习?|读|研究)(?:的是)?\w{{0,4}}{_FIELD}",
    ),
    "year": (
        _AM + r"(?:an? |in my )(?:(?:first|second|third|fourth|final|\d\w\w)[- ]year|freshman|sophomore|undergrad"
        r"|(?:master'?s|phd|doctoral|graduate|grad|exchange|research) student)",
        rf"(?:[1-6一二三四]年生|修士(?:課程)?[12一二]?年?|博士課程|大学院生|交換留学生|研究生){_JA_IS}",
        _WO + r"[是读上]?(?:一名)?(?:大[一二三四]|研[一二三]|研究生|博士生?|硕士生?|交换生)(?:的?学生|了)?$",
    ),
    "work": (
        rf"(?:{_I}work|{_AM}working) (?:(?:part|full)[- ]time )?"
        r"(?:at (?!night|home|\d)|as |for (?!\d|hours|an hour)|in an? )\w",
        _I + r"(?:work part[- ]time|(?:got |started |found )?an? (?:new |part[- ]time )+job"
        r"|started working (?:at|as|for))",
        _I + r"(?:quit|left|lost|changed) my (?:\S+ ){0,2}job",
        _AM + rf"an? (?:\w+ )?{_EN_JOB}",
        r"^my (?:part[- ]time )?job is (?:at|in|\w+ing \w)",
        _NO_MORE + r"work(?:ing)? ",
        rf"(?:で|として)(?:働い|(?:アル)?バイトを?し|インターンを?し){_JA_DOING}|に勤め{_JA_DOING}|に就職し(?:まし)?た",
        rf"(?:バイト|仕事|会社)[をは](?:辞め|やめ)(?:まし)?た(?!い)|で(?:アル)?バイトを始め(?:まし)?た(?!い)|(?:バイト先|勤務先|職業)は.{{1,200}}{_JA_IS}",
        _WO + r"(?:在\w+(?:工作|打工|上班|实习|兼职)了?$|辞职了|辞[掉了].*(?:工作|兼职)|不在\w+(?:工作|打工|上班)了)",
    ),
    "goal": (
        r"^my (?:dream|goal|dream job|career goal) is \w",
        _I + rf"(?:want|hope|plan) to (?:become an? |be an? (?:\w+ )?{_EN_JOB}|work (?:in|at|as|for) )",
        rf"(?:夢|目標)は.{{1,200}}{_JA_IS}|将来.{{1,200}}たい|に就職したい|(?:業界|企業|会社)で働きたい|を志望し{_JA_DOING}",
        r"^我的(?:梦想|目标|理想)是.|^我(?:将来|以后|毕业后)想.|^我想(?:成为.|当.|在\w+(?:工作|就职))",
    ),
    "jlpt": (
        _I + r"(?:passed|hold|got) (?:the |my )?(?:jlpt )?n[1-5]\b|^my (?:japanese|jlpt) level is \w",
        r"n[1-5](?:に合格し(?:まし)?た(?!い)|に受か(?:りまし|っ)た|を持って|を取(?:りまし|っ)た)",
        _WO + r"(?:通过|考过|过|拿到)了?(?:jlpt|日语)? ?n[1-5]",
    ),
    "language": (
        r"^my (?:native language|first language|mother tongue) is \w",
        rf"母国?語は.{{1,200}}{_JA_IS}",
        r"^我的?母语是.",
    ),
    "diet": (
        rf"(?:{_AM}|{_NO_MORE})(?:an? )?(?:vegetarian|vegan|pescatarian|lactose intolerant)",
        rf"{_I}(?:only )?eat (?:only )?halal",
        r"(?:ベジタリアン|ヴィーガン|ビーガン|菜食主義者?)(?:です|だ|で|なの|なん|じゃ|をやめ|にな)",
        _WO + r"(?:不再?)?(?:是素食|吃素|只吃清真)",
    ),
    "allergy": (
        rf"(?:{_AM}(?:not )?|{_NO_MORE})allergic to (?P<key>[\w ,]+?)(?: any ?more)?$",
        _I + r"an? (?:\w+ )?(?P<key>\w+) allergy",
        r"(?P<key>[^\sはがもをに]{1,12}?)[のに]?アレルギー(?:があ|です|だ|を持|なの|なん|[がは]治)",
        _WO + r"对(?P<key>\w{1,12}?)(?:不再?)?过敏",
    ),
    "avoids": (
        _I + r"(?:cannot|do not|never) (?:eat|drink) (?!much|enough|a lot|any|breakfast|lunch|dinner)(?P<key>\w+)",
        _JA_THING + r"[がは](?:食べられ|食べれ|飲め)(?:ません|ない)",
        _WO + r"(?:不能|从不|不)[吃喝](?![了饭下完])" + _ZH_THING + "$",
    ),
    "hobby": (r"^my hobb(?:y is|ies are) \w", rf"趣味は.{{1,200}}{_JA_IS}", r"^我的(?:兴趣)?爱好是.|^我的兴趣是."),
    "favourite": (
        r"^my (?:new )?favou?rite (?P<key>[\w ]{1,30}?) (?:is|are) \w",
        rf"好きな(?P<key>\w{{1,10}}?)は.{{1,200}}{_JA_IS}",
        r"^我(?:现在)?最(?:喜欢|爱)[吃喝看听]?的(?P<key>\w{1,8}?)是.",
    ),
    "likes": (
        rf"(?:{_I}(?:do not (?:really )?)?|{_NO_MORE})(?:like|love|enjoy|hate|dislike) {_NOT_A_THING}"
        r"(?P<key>[\w' -]{2,40}?)(?: (?:any ?more|now|a lot|very much|so much|too))?$",
        r"(?:^|[はも])(?:もう|今)?(?![こそあ][れの])"
        + _JA_THING
        + r"[がは](?:とても|一番|もう|あまり)?大?(?:好き|嫌い|苦手)(?:です|だ(?!った)|で$|なん|なの|じゃ|では|にな|$)",
        _WO
        + r"(?:很|非常|特别|最|超|不太|不再|不)*(?:喜欢|讨厌|爱(?=[吃喝看听]))(?!的)[吃喝看听]?"
        + _ZH_THING
        + "了?$",
    ),
    "pet": (
        _I + r"(?:an?|two|three|\d) (?:pet )?(?P<key>cat|dog|rabbit|hamster|bird|parrot|turtle|puppy|kitten)s?\b",
        rf"(?P<key>[^\sはがもをにのでう]{{1,8}})を(?:[\d一二三]匹)?飼っ{_JA_DOING}",
        _WO + r"(?:养了?|有)[一两三\d][只条](?:叫\w{1,30}的)?(?P<key>\w{1,3}?)(?:叫\w+)?$",
    ),
    "detail": (
        rf"^my (?P<key>(?:[\w']+ ){{0,2}}{EN_ATTRIBUTE}) (?:is|changed to) "
        r"(?!(?:very|so|too|really|not|quite|kind|nice|busy|far|late|closed|messy|small|big|cold|hot|\w+ing)\b)\w",
        r"^my (?P<key>\w+) is (?:named|called) \w",
        rf"^(?:私の|僕の|うちの)?(?P<key>[^\sはがを]{{0,10}}{CJK_ATTRIBUTE})[はが](?!.*(?:いです|大変|好き|嫌)).+(?:{_JA_IS}|\d$)",
        rf"^我的?(?P<key>\w{{0,8}}{CJK_ATTRIBUTE})(?:是|叫|改成|换成|变成).",
        r"^我[的家](?P<key>\w{1,4}?)叫(?![我了])\w{1,6}$",
    ),
}


def _asking(en: str, ja: str, zh: str, *more: str) -> str:
    """A question about "my <noun>", in each language, and the other ways to ask it."""
    return "|".join(
        (
            r"\b(?:(?:what|when|where|which)(?:'s|s| is| was| are| were)"
            rf"|(?:remember|you know|recall|tell me)(?: what| when| where)?) my (?:{en})"
            r"(?: (?:is|was|are|again))*(?:\?|$| and )",
            rf"(?:^|(?:私|わたし|僕|俺)の)(?:{ja})(?:[はをがって、 ]*(?:何|なん|なに|どこ|いつ"
            r"|覚えて(?:る|い?ま|いる)|おぼえて(?:る|い?ま)"
            r"|知って|[わ分]か[るり])|は\?)",
            rf"我的?(?:{zh})(?:[是叫在]?(?:什么|啥|哪|几|多少)|[吗么]|来着)",
            *more,
        )
    )


_JA_I = r"^(?:私|わたし|僕|俺)(?:は|って)、?"
_DO_I = r"(?:do|did|am) i "
_END = r"(?: (?:now|again))?\??$"

# How the user asks for a fact of each topic.
QUESTIONS: dict[str, str] = {
    "name": _asking(
        "(?:first |full )?name",
        "名前|なまえ",
        "名字|姓名",
        r"^who am i\??$|我叫(?:什么|啥)|我是谁",
        _JA_I + "(?:誰|だれ)(?:です|だ|\\?|$)",
    ),
    "age": _asking(
        "age", "年齢|歳", "年龄", r"how old (?:am i|i am)|我(?:今年)?(?:几岁|多大|多少岁)", _JA_I + "(?:何歳|いくつ)"
    ),
    "birthday": _asking("birthday", "誕生日", "生日", "when was i born"),
    "origin": _asking(
        "home ?town|(?:home )?country|nationality",
        "出身地?|国籍?|故郷",
        "老家|家乡|国籍",
        r"(?:where|which country|what country) (?:am i|i am|do i come|i come) from|我(?:是哪[里国儿]人|来自哪|是?从哪)",
        _JA_I + "(?:どこ(?:の国)?(?:から来|の?出身)|何人(?:です|だ))",
    ),
    "home": _asking(
        "address",
        "住所|家",
        "住址|家",
        rf"where (?:{_DO_I}|i )liv(?:e|ing){_END}|我(?:现在)?住在?哪",
        _JA_I + "今?どこに住んで",
    ),
    "school": _asking(
        "school|university|college",
        "大学|学校",
        "大学|学校",
        rf"where {_DO_I}study(?:ing)?{_END}"
        rf"|(?:which|what) (?:school|university|college) {_DO_I}(?:go|attend|study|at|in)",
        "我在哪(?:[个所](?:大学|学校)|[里儿]?(?:上学|读书))",
        _JA_I + "ど(?:この?|の)(?:大学|学校)(?:に通って|の学生|で勉強して|です|だっ)",
    ),
    "study": _asking(
        "major|field|subject",
        "専攻|専門|学部",
        "专业",
        rf"what (?:{_DO_I}|i (?:am )?)(?:study(?:ing)?|major(?:ing)? in){_END}"
        r"|我是?[学读]的?是?什么(?:专业|的|来着|\?|$)",
        _JA_I + "何を(?:勉強|専攻)して",
    ),
    "work": _asking(
        "(?:part[- ]time )?job",
        "仕事|(?:アル)?バイト先?",
        "工作|兼职",
        rf"where (?:{_DO_I}|i )work(?:ing)?{_END}|我在哪[里儿]?(?:工作|打工|上班)",
        _JA_I + "どこで(?:働いて|(?:アル)?バイトを?して)",
    ),
    "goal": _asking("dream|goal", "夢|目標", "梦想|目标"),
    "jlpt": _asking("(?:jlpt|japanese) level", "日本語のレベル", "日语水平"),
    "language": _asking("native language|mother tongue", "母国?語", "母语"),
    "allergy": _asking("allerg(?:y|ies)", "アレルギー", "过敏原", "what (?:am i|i am) allergic|我对(?:什么|啥)过敏"),
    "hobby": _asking("hobby|hobbies", "趣味", "(?:兴趣)?爱好|兴趣"),
}
