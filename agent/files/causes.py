"""Why a file cannot be read, and what to do about it."""

from ..errors import BadInput
from ..phrase import Phrase
from .attachment import MAX_BYTES, MAX_PAGES

_MB = MAX_BYTES // 2**20
_SEND_A_PART = Phrase(
    "必要なページだけを保存して送ってください。",
    "Save only the pages you need, and send those.",
    "请只保存需要的页面再发送。",
)
_COPY_ITS_TEXT = Phrase(
    "スマートフォンの文字認識で文字をコピーして貼り付けるか、元のPDFかWordファイルを送ってください。",
    "Copy its text with your phone's text recognition and paste it, or send the original PDF or Word file.",
    "请用手机的文字识别复制文字后粘贴，或发送原始的 PDF 或 Word 文件。",
)
CAUSES = {
    "too_large": Phrase(f"{_MB} MBを超えています。", f"It is over {_MB} MB.", f"文件超过 {_MB} MB。") + _SEND_A_PART,
    "too_many_pages": Phrase(
        f"{MAX_PAGES}ページを超えています。", f"It has over {MAX_PAGES} pages.", f"文件超过 {MAX_PAGES} 页。"
    )
    + _SEND_A_PART,
    "too_complex": Phrase(
        "展開すると大きすぎるか、読むのに時間がかかりすぎます。",
        "It is too large once unpacked, or takes too long to read.",
        "文件解压后过大，或读取时间过长。",
    )
    + _SEND_A_PART,
    "scanned": Phrase(
        "スキャンなどの画像だけで、文字のデータがありません。",
        "It is a scan: it holds pictures and no text.",
        "这是扫描件，只有图片，没有文字数据。",
    )
    + _COPY_ITS_TEXT,
    "garbled": Phrase(
        "フォントに文字の情報がなく、文字化けします。",
        "Its fonts do not say which letters they draw, so its text comes out garbled.",
        "字体缺少文字信息，读出来是乱码。",
    )
    + _COPY_ITS_TEXT,
    "image": Phrase(
        "画像の中の文字は読めません。", "It is an image, and I read only text.", "这是图片，我只能读取文字。"
    )
    + _COPY_ITS_TEXT,
    "locked": Phrase(
        "パスワードで保護されています。パスワードで開き、保護なしのコピーを保存して送ってください。",
        "It is locked with a password. Open it, save a copy without the password, and send that.",
        "文件有密码保护。请打开后另存一份不带密码的副本再发送。",
    ),
    "encrypted": Phrase(
        "暗号化されたメールです。メールソフトで開き、本文をコピーして貼り付けてください。",
        "It is an encrypted email. Open it in your mail program, and copy and paste its text.",
        "这是加密邮件。请在邮件软件中打开，复制正文后粘贴。",
    ),
    "damaged": Phrase(
        "ファイルが壊れているか、途中で切れています。もう一度ダウンロードするか保存し直して送ってください。",
        "It is damaged or cut short. Download or save it again, and send that.",
        "文件已损坏或不完整。请重新下载或保存后再发送。",
    ),
    "empty": Phrase(
        "中身が空です。保存できているか確かめて、もう一度送ってください。",
        "It is empty. Check that it was saved, and send it again.",
        "文件是空的。请确认已保存后重新发送。",
    ),
    "only_enclosures": Phrase(
        "このメールには本文がなく、添付ファイルだけです。添付ファイルを保存して、それを送ってください。",
        "This email has attachments and no text. Save the attachment, and send that.",
        "这封邮件没有正文，只有附件。请保存附件后发送该附件。",
    ),
    "old_word": Phrase(
        "古いWord形式（.doc、.rtf）です。.docxかPDFで保存し直して送ってください。",
        "It is in an old Word format (.doc or .rtf). Save it as .docx or PDF, and send that.",
        "这是旧版 Word 格式（.doc 或 .rtf）。请另存为 .docx 或 PDF 后发送。",
    ),
    "encoding": Phrase(
        "文字コードがわかりません。UTF-8で保存し直して送ってください。",
        "Its text encoding is unknown. Save it as UTF-8, and send that.",
        "无法识别文字编码。请另存为 UTF-8 后发送。",
    ),
    "unsupported": Phrase(
        "読めるのはPDF、Word（.docx）、テキスト、メール（.eml）です。PDFで保存して送ってください。",
        "I read PDF, Word (.docx), text and email (.eml). Save it as a PDF, and send that.",
        "我只能读取 PDF、Word（.docx）、文本和邮件（.eml）。请另存为 PDF 后发送。",
    )
    + Phrase(
        "応募先や企業の表は、「応募」か「企業」のページで取り込めます。",
        "A spreadsheet of applications or employers can be imported on the Applications or Companies page.",
        "申请或企业的表格可在“申请”或“企业”页面导入。",
    ),
}
_LEAD = Phrase("「{name}」を読めませんでした。", "“{name}” could not be read.", "无法读取“{name}”。")


class Unreadable(BadInput):
    """Its `code` is `file_` and the cause."""

    def __init__(self, cause: str, name: str = "") -> None:
        super().__init__(_LEAD.format(name=name) + CAUSES[cause])
        self.cause, self.code = cause, f"file_{cause}"
        self.status = 413 if cause == "too_large" else 422

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Unreadable, (self.cause,)
