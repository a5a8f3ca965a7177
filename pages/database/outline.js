// The checkpoint tree. Whatever comes from the database is set as text. See outline.py.
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".mg-outline");
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const step = (each) => {
    const row = make("button", each.source, make("b", "", each.number), make("span", each.quiet ? "quiet" : "", each.label), make("small", "", each.note));
    Object.assign(row, { type: "button", title: each.label });
    row.dataset.place = JSON.stringify(each.place);
    row.onclick = () => setStateValue("picked", { place: each.place, click: `${Date.now()}-${Math.random()}` });
    const marks = each.marks.map(([words, tone]) => make("p", "", make("span", `mg-chip ${tone}`, words)));
    return make("li", "", row, ...marks, ...each.branches.map(branch));
  };
  const branch = (each) =>
    make("section", each.kind, ...(each.title ? [make("header", "", each.title)] : []), make("ol", "", ...each.steps.map(step)));

  const drawn = JSON.stringify(data.branches);
  if (root.dataset.drawn !== drawn) root.replaceChildren(...data.branches.map(branch));
  root.dataset.drawn = drawn;

  const rows = [...root.querySelectorAll("button")];
  const selected = JSON.stringify(data.selected);
  for (const row of rows) row.ariaCurrent = row.dataset.place === selected ? "true" : null;
  root.onkeydown = (event) => {
    const next = rows[rows.indexOf(event.target) + { ArrowUp: -1, ArrowDown: 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };
  if (root.dataset.selected === selected) return;
  root.dataset.selected = selected;
  requestAnimationFrame(() => {
    const row = root.querySelector("[aria-current]")?.getBoundingClientRect();
    const box = root.getBoundingClientRect();
    if (row && (row.top < box.top || row.bottom > box.bottom)) root.scrollTop += row.top - box.top - box.height / 2;
  });
}
