"""What the research skill says in its own words."""

from ...phrase import Phrase

WHAT_TOPIC = Phrase("何について調べましょうか。", "What shall I look up?", "要查什么呢？")
LOOK_UP = Phrase("{topic}について調べて", "Look up {topic}", "查一下{topic}")
WRITING = Phrase("レポートを書いています", "Writing the report", "正在撰写报告")
TRANSLATING = Phrase("レポートを翻訳しています", "Translating the report", "正在翻译报告")

EXTRACTS = Phrase(
    "{about}見つかった資料から引用します。",
    "These are extracts from the sources found{about}, in their own language.",
    "以下是{about}资料摘录，保留原文。",
)
NOTES = Phrase(
    "{about}保存したメモは{total}件あります。",
    "Notes you have saved{about}: {total}.",
    "{about}已保存笔记共 {total} 条。",
)
FIRST_FEW = Phrase(
    "そのうち{shown}件です。残りは「ナレッジ」ページで読めます。",
    "Here are {shown} of them; the rest are on the Knowledge page.",
    "这里是其中 {shown} 条，其余请见“知识库”页面。",
)
ABOUT = Phrase("「{topic}」について、", " on “{topic}”", "关于“{topic}”的")
NO_NOTES = Phrase("{about}保存したメモはまだありません。", "You have no saved notes{about} yet.", "还没有{about}笔记。")
NOTHING_FOUND = Phrase(
    "{about}資料は見つかりませんでした。別の言葉で試してください。",
    "I found no sources{about}. Try other words.",
    "没有找到{about}资料。请换个说法再试。",
)
NO_WEB = Phrase(
    "今はウェブを使えないので、保存したメモだけを調べました。",
    "The web is not available now, so I looked only in your saved notes.",
    "现在无法使用网络，所以只查了已保存的笔记。",
)
NEEDS_MODEL = Phrase(
    "この依頼には {server} の {tool} が使えそうですが、チャットモデルがないため実行できません。"
    "「設定」でモデルを選ぶか、「ツール」ページから直接実行してください。",
    "This looks like a job for {tool} on {server}, but I cannot run it without a chat model. "
    "Choose a model in Settings, or run the tool yourself on the Tools page.",
    "这个请求似乎可以用 {server} 的 {tool}，但没有聊天模型就无法运行。请在“设置”中选择模型，或在“工具”页面直接运行。",
)
UNREADABLE = Phrase(
    "そのページは読めませんでした。アドレスを確認するか、調べたいことを言葉で教えてください。",
    "I could not read that page. Check the address, or tell me in words what to look up.",
    "无法读取该页面。请检查网址，或用文字告诉我要查什么。",
)
NOT_RUN = Phrase("拒否されたツールは実行していません。", "The call you rejected was not run.", "你拒绝的调用没有运行。")

NO_MODEL = Phrase(
    "チャットモデルがないため、要約や翻訳はせず、原文を引用しています。",
    "With no chat model, sources are quoted, not summarised or translated.",
    "没有聊天模型，因此只引用原文，未作总结或翻译。",
)
QUOTED = Phrase("原文を引用しています。", "Sources are quoted as they stand.", "这里引用的是原文。")
UNCITED = Phrase(
    "モデルのレポートに出典がなかったため、代わりに原文を引用しています。",
    "The model's report cited no source, so the sources are quoted instead.",
    "模型的报告没有注明来源，因此改为引用原文。",
)
WEB_OFF = Phrase(
    "ウェブはオフです。",
    "The web is off.",
    "网络已关闭。",
)
WIKIPEDIA_ONLY = Phrase(
    "ウェブ検索で結果が得られなかったため、Wikipedia（CC BY-SA）だけを検索しました。",
    "Web search gave nothing, so only Wikipedia (CC BY-SA) was searched.",
    "网络搜索没有给出结果，因此只搜索了维基百科（CC BY-SA）。",
)
AT_LIMIT = Phrase(
    "手順の上限に達したため、そこまでの結果で答えています。",
    "The step limit was reached; this is what had been found by then.",
    "已达到步骤上限，以上是到那时为止的结果。",
)
REMOVED = Phrase(
    "確認できないアドレスや出典番号は取り除きました。",
    "Addresses or citations that no tool returned were removed.",
    "已删除无法核实的网址或引用。",
)
NOT_TRANSLATED = Phrase("翻訳はできませんでした。", "The report could not be translated.", "报告未能翻译。")
NOT_SAVED = Phrase("メモを保存できませんでした：{cause}", "A note could not be saved: {cause}", "笔记未能保存：{cause}")
UNVERIFIED = Phrase(
    "未確認：出典のない、モデル自身の知識による回答です。大事なことは公式の情報で確かめてください。",
    "Unverified: this is the model's own answer, with no source. Confirm anything important with an official one.",
    "未经核实：这是模型凭自身知识作出的回答，没有来源。重要事项请以官方信息为准。",
)
NO_RESULTS = Phrase("検索では資料が見つかりませんでした。", "The search found nothing.", "搜索没有找到资料。")

SAVED = Phrase("メモに保存：{titles}", "Saved to your notes: {titles}", "已保存到笔记：{titles}")
UNSAVED = Phrase(
    "そのとき保存したメモを{count}件削除しました。",
    "Deleted the notes that this had saved: {count}.",
    "已删除当时保存的 {count} 条笔记。",
)
GONE_ALREADY = Phrase("そのメモはもう削除されています。", "Those notes are already deleted.", "那些笔记已经删除了。")
TAKEN_BACK = {
    "deleted": UNSAVED,
    "shortened": Phrase(
        "{count}件のメモから、そのとき書き足した部分を取り除きました。",
        "Took out what this had added to earlier notes: {count}.",
        "已从 {count} 条笔记中去掉当时补充的内容。",
    ),
    "changed_since": Phrase(
        "その後に書き足しや変更があったメモ{count}件は残しました。「ナレッジ」ページで削除できます。",
        "Notes that have been added to or changed since are kept: {count}. The Knowledge page can delete them.",
        "之后有过补充或修改的 {count} 条笔记已保留，可在“知识库”页面删除。",
    ),
}
