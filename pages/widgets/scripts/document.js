if (!window.madoguchiGuardsEnter) {
  window.madoguchiGuardsEnter = true;
  // The Enter that confirms a kanji conversion must send nothing. Safari has ended the composition by then,
  // and tells only by the key code.
  const guard = (event) => {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.stopPropagation();
  };
  window.addEventListener("keydown", guard, true);
}
