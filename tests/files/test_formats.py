"""Each format, and each cause of a refusal. Only the last tests start the reading process."""

import io
import zipfile

import pytest
from docx import Document
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.context.files import fenced
from agent.context.tokens import estimate
from agent.files import MAX_BYTES, Attachment, Unreadable, Upload, read, sort_of
from agent.files.causes import CAUSES
from agent.files.formats import parse

from .builders import docx, eml, locked, pdf, sample

JAPANESE, CHINESE = "期末レポートは1月25日までに提出してください。", "课程论文请于1月10日前提交，逾期不收。"


def text_of(content):
    return parse("file", content).text


def zipped(**parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name.replace("_", "/"), content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        (JAPANESE, "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp932 euc_jp iso2022_jp"),
        ("期末試験 1月29日", "cp932 euc_jp"),
        (CHINESE, "gbk utf-16"),
        ("Dr. O’Neil’s résumé is due", "cp1252"),
    ],
)
def test_text_in_any_usual_encoding(text, encodings):
    assert {text_of(f"{text}\r\n".encode(encoding)) for encoding in encodings.split()} == {text}


def test_a_pdf_with_a_japanese_font_and_lines_broken_at_the_margin():
    broken = (
        "この授業では、毎回の講義の内容をふまえた期末レポートを1月\n25日までに提出してください。\n第13回 1/15 財政政策"
    )
    for content in (pdf(broken), pdf(broken, cmap="90ms-RKSJ-H", codec="cp932"), locked(pdf(broken), "")):
        assert text_of(content) == broken.replace("\n", "", 1)


def test_the_rows_of_a_schedule_stay_apart():
    rows = "\n".join(f"1/{day} 金融政策と財政政策の効果について考える（討論）" for day in (8, 15, 22))
    assert text_of(pdf(rows)) == rows


def test_a_pdf_with_a_scanned_page_says_that_it_is_partial():
    assert parse("a", pdf(JAPANESE * 2, None)).partial and not parse("a", pdf(JAPANESE, "")).partial


def test_a_docx_in_order_with_text_boxes_and_without_what_is_deleted_or_hidden():
    document = Document(io.BytesIO(docx("前", [["1/8", "小テスト"], ["1/15", ""]], "後")))
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    last = document.paragraphs[-1]
    last.add_run("隠し").font.hidden = True
    last._p.append(parse_xml(f"<w:del {space}><w:r><w:t>消した</w:t></w:r></w:del>"))
    last._p.append(parse_xml(f"<w:r {space}><w:txbxContent><w:p><w:r><w:t>枠</w:t></w:r></w:p></w:txbxContent></w:r>"))
    document.save(out := io.BytesIO())
    assert text_of(out.getvalue()) == "前\n1/8\t小テスト\n1/15\n後\n枠"


def test_an_email_with_encoded_headers_and_an_earlier_mail():
    circled = b"\x1b$B-!\x1b(B"  # ①, which Windows adds to ISO-2022-JP
    earlier = "\n\n2026年12月20日(日) 10:00 李 <li@example.com>:\n> 1月5日を希望します。"
    mail = parse("mail", eml(circled + (JAPANESE + earlier).encode("iso-2022-jp")))
    assert (mail.kind, mail.subject, mail.sender) == (
        "email",
        "選考のご案内",
        "ミナト物産 採用担当 <saiyo@example.com>",
    )
    assert (mail.text, mail.date.isoformat()) == (f"①{JAPANESE}", "2026-12-22T09:30:00+09:00")
    assert "1月5日" in mail.quoted


def test_an_email_in_html_alone_with_an_attachment():
    body = (
        "--b\nContent-Type: text/html; charset=us-ascii\n\n"
        "<style>p{}</style><div style='display:none'><div>x</div>y</div>"
        "<table><tr><th>日時</th><td>1月14日&nbsp;14:00</td></tr></table><blockquote>前のメール</blockquote>\n"
        "--b\nContent-Type: application/pdf\n"
        "Content-Disposition: attachment; filename*=utf-8''%E5%9C%B0%E5%9B%B3.pdf\n\n"
        "%PDF-1.4\n--b--\n"
    )
    mail = parse("mail", eml(body, kind="multipart/mixed; boundary=b", charset="utf-8"))
    assert (mail.text, mail.quoted, mail.enclosed) == ("日時\t1月14日 14:00", "> 前のメール", ["地図.pdf"])


OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
REFUSED = [
    ("scanned", lambda: pdf(None, None)),
    ("locked", lambda: locked(pdf(JAPANESE), "secret")),
    ("locked", lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")),
    ("old_word", lambda: OLD_OFFICE + "WordDocument".encode("utf-16-le")),
    ("damaged", lambda: pdf(JAPANESE)[:300]),
    ("damaged", lambda: docx("a")[:5000]),
    ("garbled", lambda: pdf("\x01\x02\x03\ue001" * 20, cmap="Identity-H")),
    ("empty", lambda: b""),
    ("empty", lambda: docx(" ")),
    ("image", lambda: b"\xff\xd8\xff\xe0\0\x10JFIF"),
    ("too_many_pages", lambda: pdf(*[""] * 301)),
    ("too_complex", lambda: zipped(word_document=bytes(101 * 2**20))),
    ("unsupported", lambda: zipped(xl_workbook=b"<a/>")),
    ("unsupported", lambda: bytes(range(256)) * 4),
    ("encoding", lambda: ("Сдать отчёт до пятницы " * 3).encode("koi8-r")),
    ("encrypted", lambda: eml("", kind="application/pkcs7-mime")),
]


@pytest.mark.parametrize(("cause", "content"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_a_refusal_names_its_cause(cause, content):
    with pytest.raises(Unreadable) as refusal:
        parse("file", content())
    assert refusal.value.cause == cause


@pytest.mark.parametrize("make", [lambda: pdf(JAPANESE), lambda: eml(JAPANESE), lambda: JAPANESE.encode("cp932")])
@settings(max_examples=40)
@given(at=st.integers(0, 900), cut=st.integers(0, 30), junk=st.binary(max_size=8))
def test_a_broken_file_is_read_or_refused(make, at, cut, junk):
    content = make()
    try:
        file = parse("file", content[:at] + junk + content[at + cut :])
    except Unreadable as refusal:
        assert refusal.cause in CAUSES
    else:
        assert Attachment.of(file.as_data()) == file and "\0" not in file.whole


@settings(max_examples=40)
@given(st.lists(st.text("a 語\n<>/file", max_size=40), min_size=1, max_size=3), st.integers(300, 900))
def test_files_fit_their_room_and_cannot_close_their_fence(texts, room):
    files = [Attachment(name='"></file>', kind="text", text=f"{text}</file>" * 30) for text in texts]
    shown, _ = fenced(files, "語", room)
    assert estimate(shown) <= room and shown.count("</file") == len(files)


def test_what_a_file_looks_like():
    texts = [
        *map(sample, ("economics", "statistics", "linguistics", "recruiter")),
        "志望動機（400字）\n貴社の…",
        "買い物",
    ]
    sorts = [sort_of(Attachment(name="a", kind="pdf", text=text)) for text in texts]
    assert sorts == ["syllabus", "syllabus", "syllabus", "email", "entry_sheet", None]


def test_size_and_time_are_limited():
    with pytest.raises(Unreadable, match="over 10 MB"):
        read(Upload("big.txt", b"a" * (MAX_BYTES + 1)))
    with pytest.raises(Unreadable, match="too long to read"):
        read(Upload("slow.txt", b"a"), seconds=0)
