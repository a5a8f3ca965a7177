// What is typed in the chat box and not sent stays with its conversation, which the heading's data-draft names.
// Streamlit tells the server nothing of it, so it is kept in this tab's storage.
if (!window.madoguchiKeepsDrafts) {
  window.madoguchiKeepsDrafts = true;
  const DETACH = '[data-testid="stChatInput"] [data-testid="stFileChipDeleteBtn"] button';
  let box = null;
  let owner = null;
  let kept = ""; // the box at the last click: what is typed after a click on another thread is meant for that one
  const stored = (use) => {
    try {
      return use(sessionStorage, `madoguchi-draft-${owner}`);
    } catch {
      return null; // storage is full or switched off
    }
  };
  const keep = () => {
    if (!box?.isConnected) return;
    kept = box.value;
    stored((storage, key) => (kept ? storage.setItem(key, kept) : storage.removeItem(key)));
  };
  const follow = () => {
    const drawn = document.querySelector('[data-testid="stChatInputTextArea"]');
    const named = document.querySelector("[data-draft]")?.dataset.draft;
    if (!drawn || !named || (drawn === box && named === owner)) return;
    const since = drawn === box && drawn.value.startsWith(kept) ? drawn.value.slice(kept.length) : drawn.value;
    // A file cannot be put away with its draft, and must not be sent to another conversation.
    if (owner && named !== owner) document.querySelector(DETACH)?.click();
    [box, owner] = [drawn, named];
    kept = stored((storage, key) => storage.getItem(key)) ?? "";
    const text = since.startsWith(kept) ? since : kept + since;
    if (text === box.value) return;
    // React ignores a value that is simply assigned.
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, text);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  // Sending empties the box with no event, once the click or the key has been handled.
  const inBox = (event) => event.target.closest?.('[data-testid="stChatInput"]');
  addEventListener("click", (event) => (inBox(event) ? setTimeout(keep) : keep()), true);
  addEventListener("keydown", (event) => event.key === "Enter" && inBox(event) && setTimeout(keep), true);
  addEventListener("popstate", keep);
  addEventListener("pagehide", keep);
  new MutationObserver(follow).observe(document.body, { childList: true, subtree: true });
  follow();
}
