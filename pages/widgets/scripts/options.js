// Buttons whose labels are set as text. See options.py.
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".mg-options");
  root.className = `mg-options ${data.layout}`;
  const button = (label, id, action) => {
    const element = document.createElement("button");
    element.type = "button";
    element.textContent = label;
    // A state value, not a trigger: a rerun that overtakes this one would drop a trigger.
    element.onclick = () => setStateValue("picked", { id, action, click: `${Date.now()}-${Math.random()}` });
    return element;
  };
  const drawn = JSON.stringify(data);
  if (root.dataset.drawn === drawn) return; // redrawing between press and release would lose the click
  root.dataset.drawn = drawn;
  root.replaceChildren(
    ...data.options.map((option) => {
      const row = document.createElement("div");
      const main = button(option.label, option.id, "");
      main.className = "mg-option";
      main.lang = option.lang;
      if (option.note && option.note_language) {
        // The note is drawn by CSS, in the language of the button itself.
        const label = Object.assign(document.createElement("span"), { lang: option.lang, textContent: option.label });
        main.replaceChildren(label);
        main.lang = option.note_language;
      }
      if (option.id === data.selected) row.ariaCurrent = "true";
      if (option.note) main.dataset.note = option.note;
      row.append(main);
      for (const [action, icon, title] of data.actions) {
        const extra = button(icon, option.id, action);
        extra.className = "mg-option-action";
        extra.title = extra.ariaLabel = title;
        extra.translate = false;
        row.append(extra);
      }
      return row;
    }),
  );
}
