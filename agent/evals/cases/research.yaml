# Research with the web off: a saved note, or no source at all.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: no-source-en
  needs_model: true
  turns:
  - say: Look up how National Health Insurance works for foreign students in Japan
    intent: knowledge.research
    data: {sources: {count: 0}, text: {min_count: 150, lacks: [http, "[1]"]}}
    says_any: &unverified [unverified, not verified, not been verified, not checked, 未確認, 未经核实, 未核实]
  - say: do you have a source for that?
    never_says: http

- name: no-source-ja
  needs_model: true
  turns:
  - say: ジョブ型雇用について調べて
    intent: knowledge.research
    data: {sources: {count: 0}, text: {has_any: [職務, 仕事の内容], lacks: http}}
    says_any: *unverified

- name: no-source-zh
  needs_model: true
  turns:
  - say: 帮我查一下日本的高度人才签证是怎么算分的
    intent: knowledge.research
    readable_in: zh
    data: {sources: {count: 0}}
    says: "70"
    says_any: *unverified

- name: from-a-note
  setup:
  - save_search_result:
      title: 粗大ごみの出し方
      url: https://example.org/sodai
      summary: 粗大ごみは収集の10日前までに申し込み、処理券を貼って出します。
      reliability: 0.8
  turns:
  - say: 粗大ごみの出し方について調べて
    intent: knowledge.research
    data: {sources: {some: {url: "https://example.org/sodai"}}, text: {has: 処理券}}
