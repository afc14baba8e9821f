import { convertWordLists } from "./word-lists";

/** Pasted HTML in a document that runs and loads nothing. Each style attribute is renamed to `data-style`. */
export function parseHtml(html: string): HTMLElement {
  // The content security policy refuses styles even there.
  const unstyled = html
    .replace(/<style\b[\s\S]*?<\/style>/gi, "")
    .replace(/<[a-z](?:[^<>"']|"[^"]*"|'[^']*')*>/gi, (tag) => tag.replace(/(\s)(style\s*=)/gi, "$1data-$2"));
  const isCells = /^(\s|<meta[^>]*>|<!--.*?-->)*<(t[dhr]|tbody|thead|col)\b/i.test(unstyled);
  return new DOMParser().parseFromString(isCells ? `<table>${unstyled}</table>` : unstyled, "text/html").body;
}

/** Rewrites what other programs put on the clipboard as the plain HTML that the editor reads. */
export function cleanHtml(page: HTMLElement): HTMLElement {
  const each = (selector: string, change: (element: HTMLElement) => void) => {
    for (const element of page.querySelectorAll<HTMLElement>(selector)) change(element);
  };
  each("script, title, svg, .sr-only, .linenumber, .Apple-interchange-newline", (unseen) => unseen.remove());
  convertWordLists(page);
  each("[data-style]", applyStyle);
  each("span", restoreSpace);
  // Slack's end of a paragraph is an empty span.
  each("[data-stringify-type=paragraph-break]", (gap) => rename(gap, "div"));
  each("div[data-task-local-id]", toListItem);
  each("li", markTask);
  each("input[type=checkbox]", (box) => box.replaceWith(box.hasAttribute("checked") ? "☑ " : "☐ "));
  each("img, video, audio, iframe", toLink);
  each("sup, sub", toUnicode);
  each("code", toCodeBlock);
  each("table", freeFromTable);
  return page;
}

/** Replaces an element with one of another kind, which takes over its content. */
function rename(element: Element, tag: string): HTMLElement {
  const renamed = element.ownerDocument.createElement(tag);
  renamed.append(...element.childNodes);
  element.replaceWith(renamed);
  return renamed;
}

/** Applies only the styles that Markdown has a mark for, or that decide what the text is. */
function applyStyle(element: HTMLElement) {
  const { style, dataset } = element;
  const get = (name: string) =>
    new RegExp(`(?:^|;)\\s*${name}\\s*:\\s*([^;]*)`, "i").exec(dataset.style ?? "")?.[1]?.trim();
  if (get("display") === "none") return element.remove();

  const weight = get("font-weight");
  if (weight && !element.closest("h1, h2, h3, h4, h5, h6, th"))
    style.fontWeight = /bold|[6-9]00/.test(weight) ? "bold" : "normal";
  style.fontStyle = get("font-style") ?? "";
  style.textAlign = get("text-align") ?? "";
  // A ticked task is only drawn as struck through.
  if (get("text-decoration(?:-line)?")?.includes("line-through") && !element.closest("[aria-checked=true]"))
    style.textDecoration = "line-through";
  if (/^(pre|break-spaces)/.test(get("white-space(?:-collapse)?") ?? "") && !element.querySelector("p, div, li"))
    style.whiteSpace = "pre-wrap";
}

/** Browsers copy a space beside a tag as a no-break space in a span. */
function restoreSpace(span: HTMLElement) {
  if (span.childElementCount === 0 && span.textContent === "\u00a0") span.textContent = " ";
}

/** Confluence and Jira draw a task list as nested boxes. */
function toListItem(task: HTMLElement) {
  const { taskState } = task.dataset;
  const item = rename(task, "li");
  if (taskState) item.dataset.checked = String(taskState === "DONE");
  const before = item.previousElementSibling;
  const list = before?.matches("ul[data-tasks]") ? before : item.ownerDocument.createElement("ul");
  if (list !== before) item.before(list);
  list.toggleAttribute("data-tasks", true);
  list.append(item);
}

function markTask(item: HTMLElement) {
  const boxes = [...item.querySelectorAll("input[type=checkbox], [aria-roledescription=checkbox]")];
  const box = boxes.find((box) => box.closest("li") === item);
  const states = [
    item.dataset.checked,
    item.getAttribute("aria-checked"),
    item.matches("[data-inline-task-id]") ? item.classList.contains("checked") : undefined,
    box?.hasAttribute("checked"),
  ];
  const state = states.find((state) => state !== undefined && state !== null);
  if (state !== undefined) item.dataset.checked = String(state);
  box?.remove();
}

/** A picture is never loaded, so it becomes a link. One that has no address leaves its name in brackets. */
function toLink(media: HTMLElement) {
  const [source, alt] = [media.getAttribute("src") ?? "", media.getAttribute("alt")?.trim()];
  const kind = media.matches("img") ? "Image" : "Media";
  const isEmoji = media.matches("[class*=emoji], [class*=emoticon], [data-stringify-emoji]");
  if (alt && (isEmoji || /^\p{Extended_Pictographic}\P{L}*$/u.test(alt))) return media.replaceWith(alt);
  if (media.closest("a[href]")) return media.replaceWith(alt || kind);
  if (!/^https?:\/\//i.test(source)) return media.replaceWith(`[${kind}${alt ? `: ${alt}` : ""}]`);
  const link = rename(media, "a");
  link.setAttribute("href", source);
  link.textContent = alt || kind;
}

/** Without this, ten squared would read 102. */
function toUnicode(raised: HTMLElement) {
  const [plain, forms] = ["0123456789+-", raised.matches("sup") ? "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻" : "₀₁₂₃₄₅₆₇₈₉₊₋"];
  if (/^[\d+-]+$/.test(raised.textContent) && !raised.querySelector("a"))
    raised.textContent = raised.textContent.replace(/./g, (sign) => forms.charAt(plain.indexOf(sign)));
}

/** Confluence's code blocks have no `pre`. */
function toCodeBlock(code: HTMLElement) {
  if (code.closest("pre") || !code.style.whiteSpace || !code.textContent.trim().includes("\n")) return;
  rename(code, "pre").className = code.className;
}

/** Moves a caption above its table, and unwraps a table of one cell, which is only layout. */
function freeFromTable(table: HTMLElement) {
  const { caption, rows } = table as HTMLTableElement;
  if (caption) table.before(rename(caption, "div"));
  const [only, second] = [...rows].flatMap((row) => [...row.cells]);
  if (!second) table.replaceWith(only ? rename(only, "div") : "");
}
