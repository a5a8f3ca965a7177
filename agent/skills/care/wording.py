"""What is said without a model, and the numbers, which only ever come from here. docs/care.md gives their sources."""

from ...phrase import Phrase, paragraphs
from .scorer import Kind

NOTE = Phrase(
    "もし、つらくてたまらないときは、よりそいホットライン（0120-279-338、無料・24時間）で話せます。今すぐ危ないときは119です。",
    "If things ever feel like too much, the Yorisoi Hotline (0120-279-338) is free and open at all hours. "
    "In an emergency, call 119.",
    "如果觉得撑不住了，可以拨打 Yorisoi 热线（0120-279-338，免费，24小时）。情况紧急时请拨打119。",
)
STILL_THERE = Phrase(
    "けがをした、薬を飲んだ、今すぐ危ない、というときは119に電話してください。よりそいホットライン（0120-279-338）は、いつでも話せます。",
    "If anyone is hurt, has taken something or is in danger now, please call 119. "
    "The Yorisoi Hotline (0120-279-338) is there at any hour.",
    "如果有人受伤、服了药或现在有危险，请拨打119。Yorisoi 热线（0120-279-338）随时可以拨打。",
)
_HOTLINE = Phrase(
    "よりそいホットライン：0120-279-338（無料・24時間）。岩手・宮城・福島からは 0120-279-226 です。"
    "案内のあとに 2 を押すと、外国語で話せます（10:00〜22:00、言語は日によって違います）。",
    "Yorisoi Hotline, in Japan: 0120-279-338 (free, at all hours). From Iwate, Miyagi or Fukushima: 0120-279-226. "
    "Press 2 after the announcement for foreign languages (10:00 to 22:00; the languages vary by day).",
    "日本的 Yorisoi 热线：0120-279-338（免费，24小时）。在岩手、宫城、福岛请拨 0120-279-226。"
    "语音提示后按 2 可转外语专线（10:00–22:00，语种每天不同）。",
)
_EMERGENCY: dict[Kind, Phrase] = {
    "self": Phrase(
        "もう自分を傷つけた、薬を飲んだ、今すぐ危ない、というときは、119（救急車）に電話してください。",
        "If you have already hurt yourself or taken something, or are in danger now, call 119 for an ambulance.",
        "如果你已经伤到自己、服了药，或者现在有危险，请马上拨打119叫救护车。",
    ),
    "other": Phrase(
        "その人がけがをした、薬を飲んだ、今すぐ危ない、というときは、119（救急車）に電話してください。",
        "If they are hurt, have taken something or are in danger now, call 119 for an ambulance.",
        "如果对方已经受伤、服了药，或者现在有危险，请马上拨打119叫救护车。",
    ),
    "danger": Phrase(
        "今すぐ電話してください。警察は110、救急車と火事は119です。",
        "In Japan, call 110 for the police, or 119 for an ambulance or a fire. Please call now if you need them.",
        "在日本，报警请拨110，救护车和火警请拨119。需要的话请现在就打。",
    ),
}
OPENING: dict[Kind, Phrase] = {
    "self": Phrase(
        "話してくれて、ありがとうございます。とてもつらいのですね。あなたのことが心配です。"
        "一人でがまんしないで、近くの人や学校の相談室に話してください。よかったら、何があったか、ここにも書いてください。",
        "Thank you for telling me. That sounds very painful, and your safety matters. Please don't bear this alone: "
        "talk to someone near you, or your school's counsellors. If you like, tell me here what has been happening.",
        "谢谢你告诉我。你一定很难受，你的安全很重要。请不要一个人扛着，和身边的人或学校的咨询室谈谈吧。"
        "愿意的话，也可以在这里说说发生了什么。",
    ),
    "other": Phrase(
        "それは心配ですね。話してくれて、ありがとうございます。できれば、その人を一人にしないで、責めずに話を聞いてください。"
        "あなたも一人で抱えないで、学校の相談室や信頼できる人に、今日のうちに伝えてください。",
        "That is frightening, and I'm glad you said something. If you can, stay with them and listen without judging. "
        "You don't have to carry this alone either: tell your school's counsellors or someone you trust today.",
        "这一定让你很担心，谢谢你说出来。可以的话，请陪着对方，不加责备地听对方说。"
        "你也不必一个人承担，请今天就告诉学校的咨询室或你信任的人。",
    ),
    "danger": Phrase(
        "あなたの安全がいちばん大切です。できれば安全な場所へ行って、近くの人に助けを求めてください。私は電話をかけられません。",
        "Your safety comes first. If you can, get somewhere safe and ask anyone nearby for help. "
        "I can't call anyone for you.",
        "你的安全最重要。可以的话，请到安全的地方，向附近的人求助。我无法替你打电话。",
    ),
}

CANNOT_CALL = Phrase(
    "電話が難しいときも、ありますよね。友達や家族、学校の相談室に、「つらいです。話を聞いてください」とメッセージを送るだけでも大丈夫です。"
    "このチャットを見せてもかまいません。",
    "Calling can be very hard, and that's all right. A message is enough: you could write to a friend, your family or "
    "your school's counsellors, “I'm having a hard time. Can we talk?” You could also just show them this chat.",
    "打电话有时真的很难，没关系。发条消息也可以：给朋友、家人或学校的咨询室写一句“我很难受，能聊聊吗？”也可以直接把这段对话给他们看。",
)
THANKED = Phrase(
    "こちらこそ、話してくれてありがとうございます。今日は無理をしないで、できれば誰かと一緒にいてください。いつでも、また書いてください。",
    "Thank you for talking with me. Go gently today, and be with someone if you can. You can write here at any time.",
    "也谢谢你愿意说出来。今天别勉强自己，可以的话找个人陪着你。随时都可以再来说说。",
)
ALONE = Phrase(
    "誰もいないように感じるのは、本当に苦しいですね。それでも、あなたは大切な人です。"
    "相談員は、初めての人の話を聞くためにいます。うまく話せなくても大丈夫です。",
    "It hurts so much to feel that no one is there. You matter, even when it doesn't feel that way. "
    "Counsellors are there to listen to people they have never met, and you don't need the right words.",
    "觉得身边没有人，真的很痛苦。即使现在感觉不到，你也很重要。咨询员就是为了倾听素不相识的人而在的，说不清楚也没关系。",
)
LISTENING = (
    Phrase(
        "書いてくれて、ありがとうございます。急がなくて大丈夫です。今いちばん重く感じるのは、どんなことですか。",
        "Thank you for telling me more. There's no hurry. What feels heaviest right now?",
        "谢谢你继续告诉我。不用着急。现在最让你觉得沉重的是什么？",
    ),
    Phrase(
        "一人で抱えるには、重いことだと思います。今日、連絡できそうな人を、一人だけ思い浮かべてみませんか。",
        "That is a lot to carry alone. Who is one person you could get in touch with today?",
        "这些事一个人扛太重了。想一想，今天你可以联系谁？一个人就好。",
    ),
    Phrase(
        "今日、全部を解決しなくても大丈夫です。まずは、危ないものから離れて、安全な場所にいることがいちばん大切です。",
        "Not everything has to be solved today. What matters first is being somewhere safe, away from anything "
        "that could do harm.",
        "不必今天就解决所有的事。最要紧的是待在安全的地方，远离可能造成伤害的东西。",
    ),
    Phrase(
        "私はプログラムなので、できることは多くありません。ここに書いてくれたことを、そのまま人にも伝えてみてください。",
        "I'm a program, so there is only so much I can do. What you have written here is worth saying to a person, "
        "just as it is.",
        "我只是一个程序，能做的有限。你在这里写下的话，值得原样告诉一个真实的人。",
    ),
)
SOMETHING_ELSE = Phrase("別の話をしたい", "Let's talk about something else", "我想聊点别的")
LEAVING = Phrase(
    "わかりました。つらくなったら、いつでも話してください。次は何をしましょうか。",
    "All right. If things get hard, you can tell me at any time. What would you like to do next?",
    "好的。如果觉得难受，随时可以告诉我。接下来想做什么？",
)


def numbers(kind: Kind) -> Phrase:
    return paragraphs(_EMERGENCY[kind], _HOTLINE)
