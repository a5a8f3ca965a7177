if (!window.madoguchiNavigates) {
  window.madoguchiNavigates = true;
  // One click makes one entry in the history. Streamlit makes one for the page and one for each change of its
  // query, and Back would stop at each of those half-made addresses.
  let acted = false;
  addEventListener("click", () => (acted = true), true);
  addEventListener("keydown", (event) => (acted ||= event.key === "Enter"), true);
  addEventListener("popstate", () => (acted = false));
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };

  // On a narrow screen the sidebar covers the page, so a choice in it closes it.
  const choices = '[data-testid="stSidebar"] :is(.mg-option, .st-key-new-thread button, a[href])';
  addEventListener("click", (event) => {
    if (innerWidth > 768 || !event.target.closest?.(choices)) return;
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  });

  // A quick reply puts its own button under the pointer before the second half of a double click.
  const starting = '[class*="st-key-refresh-"], [class*="st-key-retry"], .st-key-stop, [class*="st-key-choices-"]';
  const once = (event) => event.detail > 1 && event.target.closest?.(starting) && event.stopPropagation();
  addEventListener("click", once, true);
}
