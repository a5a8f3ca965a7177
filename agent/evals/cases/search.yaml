# Finding employers. Every figure here is made up.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: narrowing-en
  setup: &figures
  - note_company_figures:
      text: キヤノンは平均年収780万円、残業は月12時間。リコーは平均年収820万円、残業は月25時間。京セラは平均年収710万円、残業は月16時間。オムロンは平均年収650万円、残業は月9時間
      companies: {キヤノン: キヤノン, リコー: リコー, 京セラ: 京セラ, オムロン: オムロン}
  turns:
  - say: electronics companies paying 7M or more with not much overtime
    intent: company.search
    data: {companies: {count: 2, has: [キヤノン, 京セラ]}, left_out: {min: 50}}
  - say: hmm I could live with a bit less money, say 6 million
    data: {companies: {count: 3}}
  - say: my girlfriend is in Kyoto so let's stick to there
    needs_model: true
    may_write: memory_facts
    data: {companies: {count: 2, lacks: キヤノン}}
  - say: compare the top two
    needs_model: true
    intent: company.comparison
    data: {companies_to_compare: {has: [京セラ, オムロン]}}

- name: sorting-ja
  setup: *figures
  turns:
  - say: 年収七百万以上でビザのサポートがある会社を探して
    intent: company.search
    data: {companies: {count: 3}, not_applied: {has: ビザ}}
  - say: 残業が少ない順に
    data: {companies.0.name: {has: キヤノン}}
  - say: 2番目を評価して
    intent: company.rating
    data: {company_name: {has: 京セラ}}

- name: loosening-zh
  setup: *figures
  turns:
  - say: 有哪些公司年薪超过800万而且加班少
    intent: company.search
    data: {companies: {count: 0}}
  - say: 那加班就不管了
    data: {companies: {count: 1, has: リコー}}
  - say: 算了，钱无所谓，我只想每天早点回家
    needs_model: true
    may_write: memory_facts
    data: {companies.0.name: {has: オムロン}}

- name: removing-one-figure
  setup: *figures
  turns:
  - say: リコーの残業の数字は消さないでね
  - say: リコーの残業を削除して
    writes: {company_records: {added: {name: {has: リコー}, source: removed}, removed: {name: {has: リコー}, overtime: 25}}}
    data: {undo: {present: true}}
  - say: the Canon overtime number I gave you was from a dodgy site, please delete it
    needs_model: true
    writes: {company_records: {added: {name: {has: キヤノン}, source: removed}, removed: {name: {has: キヤノン}, overtime: 12}}}
