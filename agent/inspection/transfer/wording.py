"""Why a file cannot be imported."""

from ...phrase import Phrase

TOO_LARGE = Phrase(
    "ファイルが {mb} MB を超えています。zip なら中の conversations.json だけを選ぶか、"
    "MADOGUCHI_MAX_IMPORT_MB を大きくしてください。",
    "The file is over {mb} MB. Take conversations.json out of a zip, split it, or raise MADOGUCHI_MAX_IMPORT_MB.",
    "文件超过 {mb} MB。如果是 zip，请只选其中的 conversations.json，或调大 MADOGUCHI_MAX_IMPORT_MB。",
)
EMPTY = Phrase(
    "ファイルが空です。JSON で書き出した会話を選んでください。",
    "The file is empty. Choose a thread that was exported as JSON.",
    "文件是空的。请选择导出为 JSON 的会话。",
)
NOT_UTF8 = Phrase(
    "UTF-8 のテキストではありません。UTF-8 の JSON で保存してください。",
    "The file is not UTF-8 text. Save it as UTF-8 JSON.",
    "文件不是 UTF-8 文本。请另存为 UTF-8 的 JSON。",
)
NOT_JSON = Phrase(
    "JSON ではないか、途中で切れています（{line} 行 {column} 文字目）。JSON でもう一度書き出してください。",
    "The file is not valid JSON, or is cut short (line {line}, column {column}: {cause}). Export it again as JSON.",
    "文件不是有效的 JSON，或不完整（第 {line} 行第 {column} 列）。请重新导出为 JSON。",
)
TOO_DEEP = Phrase(
    "入れ子が深すぎるか、長すぎる数があり、会話として読めません。",
    "The file is nested too deeply, or holds a number too long, to be a thread.",
    "文件嵌套过深或含有过长的数字，无法作为会话读取。",
)
TOO_DENSE = Phrase(
    "会話の書き出しにしては、細かい値が多すぎます。アプリから書き出したファイルをそのまま選ぶか、分けてください。",
    "The file holds far more small values than an export of conversations does. Choose the file as the app exported "
    "it, or split it.",
    "文件中的零碎数值远多于正常的会话导出。请选择应用导出的原始文件，或将其拆分。",
)
TOO_MUCH = Phrase(
    "1つのファイルから読み込めるのは、会話 20,000 件、メッセージ 500,000 件までです。ファイルを分けてください。",
    "The file holds too much. Split it into files of at most 20,000 conversations and 500,000 messages.",
    "一个文件最多可导入 20,000 个会话、500,000 条消息。请拆分文件。",
)
LARGE_PIECE = Phrase(
    "10 MB か 200,000 個の値を超えるメッセージやターンがあります。それを除くか、短くしてください。",
    "A message or a turn is over 10 MB or 200,000 values. Remove or shorten it.",
    "有一条消息或一个回合超过 10 MB 或 200,000 个值。请删除或缩短。",
)
CROWDED_ZIP = Phrase(
    "zip の中のファイルが多すぎます。展開して、conversations.json だけを選んでください。",
    "The zip holds too many files. Unpack it, and choose its conversations.json.",
    "zip 中的文件太多。请解压后只选择 conversations.json。",
)
ODD_ZIP = Phrase(
    "bzip2 や LZMA で圧縮された zip は読めません。展開して、conversations.json を選んでください。",
    "A zip packed with bzip2 or LZMA is not read. Unpack it, and choose its conversations.json.",
    "无法读取用 bzip2 或 LZMA 压缩的 zip。请解压后选择 conversations.json。",
)
NOT_IN_ZIP = Phrase(
    "この zip には conversations.json がありません。展開して、会話の JSON を選んでください。",
    "The zip has no conversations.json. Unpack it, and choose a conversation's JSON file.",
    "这个 zip 里没有 conversations.json。请解压后选择会话的 JSON 文件。",
)
BROKEN_ZIP = Phrase(
    "zip を開けません。途中で切れているか、パスワード付きです。もう一度ダウンロードしてください。",
    "The zip cannot be opened: it is cut short or has a password. Download it again.",
    "无法打开 zip：文件不完整或设有密码。请重新下载。",
)
UNKNOWN = Phrase(
    "会話が見つかりません。読み込めるのは {apps} の書き出しと、role と content の一覧です。",
    'The file has no "messages" list. Import an export of {apps}, or a list of role and content.',
    "没有找到会话。可导入 {apps} 的导出文件，或 role 与 content 的列表。",
)
NO_MESSAGE = Phrase(
    "ユーザーやアシスタントのメッセージがありません。",
    "The file holds no user or assistant message.",
    "文件中没有用户或助手的消息。",
)
TOO_MANY = Phrase(
    "メッセージが {most} 件を超えています。いくつかの会話に分けてください。",
    "The file has over {most} messages. Split it into several threads.",
    "消息超过 {most} 条。请拆分为多个会话。",
)
TOO_LONG = Phrase(
    "{number} 件目のメッセージが {most} 文字を、または ID が 256 文字を超えています。短くしてください。",
    "Message {number} is over {most} characters, or its id over 256. Shorten it.",
    "第 {number} 条消息超过 {most} 个字符，或其 ID 超过 256 个字符。请缩短。",
)
DAMAGED = Phrase(
    "ファイルが壊れています（{where}）。何も読み込んでいません。",
    "The file is damaged at {where}. Nothing was imported.",
    "文件已损坏（{where}）。未导入任何内容。",
)
IN_CONVERSATION = Phrase(
    "会話 {number}「{title}」を外してください：{cause}",
    "Leave out conversation {number}, “{title}”: {cause}",
    "请去掉会话 {number}“{title}”：{cause}",
)
CHOOSE = Phrase(
    "{app} の書き出しで、会話が {count} 件あります（{titles}）。読み込む会話を選んでください。",
    "This {app} export holds {count} conversations ({titles}). Choose some by number, or all: over REST, "
    "with ?conversations=1,2 or ?conversations=all.",
    "这是 {app} 的导出文件，含 {count} 个会话（{titles}）。请选择要导入的会话。",
)
NO_SUCH = Phrase(
    "会話は 1 から {count} までの番号で選んでください。",
    "Choose conversations by their numbers, from 1 to {count}.",
    "请用 1 到 {count} 的编号选择会话。",
)
