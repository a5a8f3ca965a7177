// Counts a text area as it is typed in, the way agent/skills/drafts/length.py does.
export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".mg-count");
  const count = (typed) => {
    const text = typed.normalize("NFC").split("\n").map((line) => line.trimEnd()).join("\n").trim();
    if (data.unit === "words") return text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
    return [...(Intl.Segmenter ? new Intl.Segmenter().segment(text) : text)].length;
  };
  const area = `.st-key-${data.area} textarea`;
  const show = (text) => {
    const size = count(text);
    const miss = data.ceiling && size > data.ceiling ? data.over : size < data.floor ? data.under : "";
    const by = miss === data.over ? size - data.ceiling : data.floor - size;
    root.textContent = [data.form.replace("#", size), miss.replace("#", by)].filter(Boolean).join(" · ");
    root.className = `mg-count mg-chip ${miss ? "bad" : data.ceiling || data.floor ? "good" : ""}`;
  };
  const onInput = (event) => event.target.matches(area) && show(event.target.value);
  show(document.querySelector(area)?.value ?? data.text);
  document.addEventListener("input", onInput, true);
  return () => document.removeEventListener("input", onInput, true);
}
