"""The words around a stage: what is asked, what may be passed over, and what forbids a write. For lowered text."""

import re

from .stages import words

JOB = re.compile(
    words(
        "就活|就職|選考|応募|エントリー|内々?定|面接|持ち駒|志望|企業|求职|找工作|[秋春]招|面试|[一二三终]面|网申|投递|公司",
        r"es|offers?|interview\w*|appl(?:y|ied|ying|ications?)|job ?(?:hunt|search)\w*|compan(?:y|ies)|reject\w*",
    )
)
BOARD = re.compile(
    words("応募(?:先|リスト|一覧|管理)|ボード|[选選]考|求职|进度|看板|投递", "board|applications?|tracker")
)
SHOW_ALL = re.compile(
    words(
        "(?:選考|応募|就活|エントリー)の?(?:状況|進捗|進み具合|一覧|リスト)|持ち駒|(?:求职|找工作|申请|投递|面试|选考|[秋春]招)的?(?:进度|进展|情况|列表)"
        "|(?:公司|各家).{0,6}(?:哪一?步|进度|进展|什么阶段)",
        r"where do i stand|my (?:job )?applications|applications? (?:status|board|list|tracker)"
        r"|(?:status|progress) of my job|job (?:hunt|search)(?:ing)? (?:status|progress|going)",
    )
)
SHOW = re.compile(
    words(
        "状況|進捗|どこまで|どうなっ|どの段階|ステータス|経緯|履歴(?!書)|哪一?步|进度|进展|什么阶段|状态",
        "status|progress|stand|(?:what|which) stage|history|where am i|how far|did i (?:pass|get)",
    )
)
WHICH_ONES = re.compile(
    words(
        "どこに?(?:応募|エントリー)|どの(?:会社|企業)|何社|哪[些几]家|哪些公司|几家",
        "which companies|how many|where have i",
    )
)
NOTE = re.compile(r"(?:メモ|备注|(?<![a-z])note)(?P<between>[^:\n]{0,40}):\s*")

TOKENS = {
    "remove": words("削除|消して|外して|删[除掉了]|移除|去掉", "remove|delete"),
    "not_before": "じゃなくて?|ではなくて?",
    "not_after": words("不是", "not(?! (?:yet|submitted|sent|taken|applied|started))|instead of"),
    "next": words("次の選考|次回|次|下一[步轮]|接下来", "next(?: up| step| round)?(?! (?:week|month|year|[a-z]+day))"),
    "record": words("記録|追加|登録|更新|记录|记一?下|添加|加入|加到", "add|track|record|log|update|put|mark|save"),
    "feeling": words(
        "やった[ー〜]*|(?:嬉し|うれし|悔し|くやし|悲し|かなし|つら|辛)い|よかった|ショック|残念|しんどい|太好了|好?(?:开心|难过|难受)|唉|呜+",
        "yay|woo+(?:hoo+)?|ugh|sigh|(?:so )?(?:happy|sad|gutted|excited|disappointed)",
    ),
    "place": words(
        "最初|一番上|[1-9一二三四五](?:番目?|つ目|社目)|第[1-9一二三四五][个家]|#[1-9]",
        "(?:first|second|third|fourth|fifth|top) (?:one|company)|number [1-9]",
    ),
    "it": words("(?:この|その)(?:会社|企業)|ここ|そこ|[这那]家(?:公司)?", "(?:this|that) (?:one|company)|there|them"),
    "role": r"(?<![一-鿿])[一-鿿]{1,4}(?:職|岗位?)|(?:[ァ-ヶー]{2,12}|[a-z]{2,10})(?:職|コース|岗位?)",
}
PLACES = ("1|一|最初|first|top", "2|二|second", "3|三|third", "4|四|fourth", "5|五|fifth", "6", "7", "8", "9")
MOVED = re.compile(
    words("変更|変わ[っり]|延期|ずれ|前倒し|[改换][到成为期]|推迟|提前到", "moved|rescheduled?|postponed|changed")
)
YET = re.compile(words("まだ|还在?", "yet|still"))
FILLER = re.compile(
    words(
        "承諾期限|返事|締め?切り?|期限|までに?|から|より|無事に?|ついに|やっと|さっき|実は|やっぱり?|もう|また|ごめん|間違えた|訂正|私|僕"
        "|(?:もら|貰)(?:った|いました|えた|えました)|いただ(?:いた|きました)|頂(?:いた|きました)|[出来き](?:た|ました)|届(?:いた|きました)"
        "|(?:ことに)?な(?:った|りました)|決ま(?:った|りました)|変更|変わ(?:った|りました)|延期|(?:て|で)?しま(?:った|いました)|ちゃ(?:った|いました)"
        "|して(?:おいて|ください)?|しといて|しました|ました|でした|だった|です|います|ます|いる|した|あります|ある|連絡|通知|日程|会社|企業|ところ|やつ"
        "|応募(?:先|リスト|一覧)|ボード|リスト|選考|進捗|状況|就活|[のはがをにもとでへたてだよねる中]"
        "|帮我|一下|我们?|已经|刚刚?|终于|[拿收]到|截止|之?前|[改换][到成为]|推迟到|提前到|定在|安排在|进度|求职|列表|看板|公司|现在|目前|时间|其实|说错了"
        "|[的了啦也是在和跟与都又把从给对有呢啊哦]",
        "i'm|i've|it's|i|im|me|my|we|the|an?|at|with|from|for|to|on|in|of|by|as|is|are|was|were|been|has|have|had|it|its|they|their|s"
        "|am|be|got|get|received|gave|made|just|finally|also|too|now|then|so|already|actually|sorry|please|due|deadline|round|stage"
        "|moved?|rescheduled?|postponed|changed?|set|applications?|board|list|tracker|company|job",
    )
)
# A sentence with one of these may tell of something that has not happened, or not to the user.
SUPPOSED = re.compile(
    words(
        "もし|[っんしちけ][ただ]ら|[れけせ]ば|かもしれ|[しりち]た[いく]|ほしい|欲しい|つもり|ように|かどうか|如果|要是|假如|万一|希望|打算|要不要|会不会",
        "if|suppose|hope|wish|want|whether|should i|might|would",
    )
)
DENIED = re.compile(words("な[いかく]|ません|[没不未]", r"not?|never|\w{1,20}n't"))
ASKING = re.compile(
    words(
        "教えて|見せて|まとめて|ください|っけ|かな?|今|全部|表|看看?|一下|列个?|各家?|怎么样|如何|吗|来着",
        "what's|what|how's|how|where|show|list|tell|do|did|all|so far",
    )
)
OTHERS = re.compile(
    words(
        "友達|友人|先輩|後輩|同期|彼[氏女]?|朋友|同学|室友|学[长姐]|[他她]",
        "friend|roommate|classmate|brother|sister|he|she",
    )
)
ONESELF = re.compile(words("私|僕|俺|自分|我(?!的?(?:朋友|同学|室友|学[长姐]))", "i|me"))
