# Entry sheets and emails, and an interview on them.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
conversations:
- name: an-entry-sheet-revised-and-sent-again
  turns:
  - say: "自己PRを添削してください。150字以内です。\n私の強みは続ける力です。2年間、留学生会の会計を担当しました。最初は帳簿が合わなくて大変でしたけど、毎週確認する仕組みを作りました。御社でもこの力を活かしたいです。"
    intent: writing.draft
    data: {draft.version: 2, draft.limit: 150, draft.characters: {max: 150}, draft.text: {has: 貴社, lacks: 御社}}
    may_write: [drafts, draft_versions]
  - say: 70字以内に縮めて
    intent: writing.draft
    needs_model: true
    data: {draft.version: 3, draft.characters: {max: 70}}
    may_write: [draft_versions]
  - say: もう一度送って
    intent: writing.draft
    calls: 0
    data: {draft.text: {present: true}}
  - say: 第1版に戻して
    intent: writing.draft
    calls: 0
    data: {draft.text: {has: 御社}}
    may_write: [draft_versions]
- name: an-email-found-from-another-thread
  turns:
  - say: "帮我把这封给老师的邮件改得礼貌些：\n小林先生\nご苦労様です。陳です。1月20日の実験を休んでもいいですか。病院に行きます。"
    intent: writing.draft
    data: {draft.version: 2, draft.text: {has: [小林先生, 1月20日], lacks: ご苦労様}}
    may_write: [drafts, draft_versions]
  - say: In the email you fixed for my teacher, which day did I say I'd be away?
    thread: later
    needs_model: true
    says: "20"
- name: gaps-are-marked-and-filled
  turns:
  - say: Write my gakuchika in Japanese, 200 characters max. I worked at a ramen shop.
    intent: writing.draft
    data: {draft.limit: 200, draft.characters: {max: 200}, draft.gaps: {min_count: 1}}
    may_write: [drafts, draft_versions, memory_facts]
  - say: I made an English menu, and foreign customers went from 10 to 25 a day
    intent: writing.draft
    needs_model: true
    data: {draft.version: 2, draft.text: {has: "25"}}
    may_write: [draft_versions, memory_facts]
  - say: undo
    needs_model: true
    may_write: [drafts, draft_versions]
    data: {draft.version: 1}
- name: a-reply-to-a-recruiter
  turns:
  - say: "このメールに返信して。2番目の日時で\n陳様\nひかり商会 採用担当の高橋です。面接の候補日は ①1月18日(月)11:00 ②1月19日(火)16:30 です。ご都合をお知らせください。"
    intent: writing.draft
    data: {draft.text: {has: [件名, 高橋, 1月19日], lacks: 1月18日}}
    may_write: [drafts, draft_versions]
- name: what-stays-with-talk
  turns:
  - say: この文を直して：先週は京都に行くでした
    intent: talk
  - say: 御社と貴社の違いは？
    intent: talk
  - say: 昨日やっと先生にお礼のメールを書きました
    intent: talk
- name: an-interview-on-the-entry-sheet
  setup:
  - draft_save: {edits: [{title: ガクチカ, kind: entry_sheet, company: 任天堂, versions: [{text: 私は留学生会で会計の仕組みを作り直しました。その結果、集計の時間が3時間から1時間に減りました。}]}]}
  turns:
  - say: 任天堂の模擬面接を2問お願いします
    intent: interview.practice
    says: 会計の仕組み
  - say: スキップ
    says: 3時間
  - say: 表計算の入力欄を統一し、毎週確認するようにしました。
    data: {finished: true, skipped.0.number: 1}
  - say: もう一度
    intent: interview.practice
    data: {company: 任天堂, total: 2}
