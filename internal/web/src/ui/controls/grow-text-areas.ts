// Does for every `.text-area` what `field-sizing: content` does in the browsers that have it.

const areas = document.getElementsByClassName("text-area") as HTMLCollectionOf<HTMLTextAreaElement>;
let fittedText = new WeakMap<HTMLTextAreaElement, string>();

function fitChanged() {
  for (const area of areas) if (fittedText.get(area) !== area.value && area.clientWidth > 0) fitToText(area);
}

function fitAll() {
  fittedText = new WeakMap();
  fitChanged();
}

function fitToText(area: HTMLTextAreaElement) {
  const { style, offsetHeight, clientHeight } = area;
  // The margin holds its place while it is measured, or what scrolls around it would jump.
  style.marginBottom = `${offsetHeight}px`;
  style.height = "0";
  style.overflowY = "hidden";
  style.height = `${area.scrollHeight + offsetHeight - clientHeight}px`;
  style.marginBottom = "";
  // A max-height may still cut it.
  if (area.scrollHeight > area.clientHeight + 1) style.overflowY = "";
  fittedText.set(area, area.value);
}

// React mirrors a text area's value in its child node, so this also hears of text that nobody typed.
new MutationObserver(fitChanged).observe(document.body, { subtree: true, childList: true, characterData: true });
addEventListener("input", fitChanged);
addEventListener("resize", fitAll);
document.fonts.addEventListener("loadingdone", fitAll);
fitChanged();

export {};
