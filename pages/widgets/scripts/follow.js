// Decides what the chat page shows as turns come and go, and holds that until the reader does something.
if (!window.madoguchiFollows) {
  window.madoguchiFollows = true;
  const TURN = '[class*="st-key-turn-"]';
  const ANSWER = '[class*="st-key-reply-"], .mg-live';
  const REFUSED = ".st-key-refused";
  const top = (element) => element.getBoundingClientRect().top;
  const nameOf = (turn) => turn?.className.match(/st-key-turn-\d+/)?.[0];
  const newest = () => [...document.querySelectorAll(TURN)].at(-1);

  // The newest turn from its beginning, which for a short one is the end of the page.
  const showNewest = () => {
    const turn = newest();
    const answer = turn?.querySelector(ANSWER);
    const start = answer && top(answer) - top(turn) > innerHeight / 3 ? answer : turn;
    (document.querySelector(REFUSED) ?? start)?.scrollIntoView();
  };
  const keeping = (turn) => {
    const [name, place] = [nameOf(turn), top(turn)];
    return () => {
      const drawn = document.querySelector(`.${name}`);
      drawn?.closest(".stMain").scrollBy(0, top(drawn) - place);
    };
  };

  let hold = null;
  let seen = {};
  const resized = new ResizeObserver(() => hold?.());
  new MutationObserver(() => {
    const turn = newest();
    const owner = document.querySelector("[data-draft]")?.dataset.draft;
    const now = { owner, name: nameOf(turn), urgent: Boolean(document.querySelector(`.mg-live, ${REFUSED}`)) };
    const changed = now.name !== seen.name || (now.urgent && !seen.urgent);
    if (turn && (now.owner !== seen.owner || (changed && !hold))) hold = showNewest;
    if (turn && (changed || now.owner !== seen.owner)) {
      resized.disconnect();
      resized.observe(turn.closest('[data-testid="stMainBlockContainer"]'));
    }
    seen = now;
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["class", "data-draft"] });

  const letGo = (event) => {
    if (hold !== showNewest || event.type === "wheel" || !event.target.closest?.('[data-testid="stBottom"]')) hold = null;
  };
  for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, letGo, { capture: true, passive: true });
  // Another version, or earlier messages, leave the reader where they are.
  const keepPlace = ({ target }) => {
    const switched = target.closest?.('[class*="st-key-versions-"] button')?.closest(TURN);
    const turn = target.closest?.(".st-key-show-earlier") ? document.querySelector(TURN) : switched;
    if (turn) hold = keeping(turn);
  };
  addEventListener("click", keepPlace, true);
}
