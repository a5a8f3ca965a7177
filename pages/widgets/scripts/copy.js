// Buttons that copy a text. See draft.py.
export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".mg-copy");
  const drawn = JSON.stringify(data);
  if (root.dataset.drawn === drawn) return;
  root.dataset.drawn = drawn;
  const copy = async (text) => {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Over plain http, as from a phone on the same network, there is no clipboard API.
      const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
      root.append(area);
      area.select();
      const copied = document.execCommand("copy");
      area.remove();
      return copied;
    }
  };
  root.replaceChildren(
    ...data.buttons.map(([label, text]) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
      button.ariaLive = "polite";
      button.onclick = async () => {
        button.textContent = (await copy(text)) ? data.copied : data.failed;
        setTimeout(() => (button.textContent = label), 2000);
      };
      return button;
    }),
  );
}
