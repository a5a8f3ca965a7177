// A new turn is scrolled to and kept in view, until the reader does something on the page. Streamlit tries that
// too, but on a slow device it can take its own scrolling for the reader's, and then follows no later turn.
if (!window.madoguchiFollows) {
  window.madoguchiFollows = true;
  const SCROLLER = '[data-testid="stAppScrollToBottomContainer"]';
  let newest = 0;
  const toEnd = new ResizeObserver(() => {
    const scroller = document.querySelector(SCROLLER);
    scroller?.scrollTo(0, scroller.scrollHeight);
  });
  new MutationObserver(() => {
    const last = [...document.querySelectorAll(`${SCROLLER} [class*="st-key-turn-"]`)].at(-1);
    const number = Number(last?.className.match(/st-key-turn-(\d+)/)?.[1] ?? 0);
    if (number === newest + 1) toEnd.observe(last.closest('[data-testid="stMainBlockContainer"]'));
    newest = number;
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["class"] });
  const leave = (event) => {
    const inBox = event.target.closest?.('[data-testid="stBottom"]');
    if (event.type === "wheel" ? event.deltaY < 0 : !inBox) toEnd.disconnect();
  };
  for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, leave, { capture: true, passive: true });
}
