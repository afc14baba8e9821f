/** Word copies a list as paragraphs, each with its level in a style and its bullet or number as text. */
export function convertWordLists(page: HTMLElement) {
  /** The lists that the next item could join, from the outermost in. */
  let open: { level: number; list: HTMLElement }[] = [];

  for (const paragraph of page.querySelectorAll<HTMLElement>("p[data-style*=mso-list]")) {
    const level = Number(/mso-list:\s*l\d+\s+level(\d+)/.exec(paragraph.dataset.style ?? "")?.[1]);
    const marker = paragraph.querySelector("[data-style*=mso-list][data-style*=Ignore]");
    if (!level || !marker) continue;
    const label = marker.textContent.trim();
    const tag = /^\(?\w+[.)]|^\d/.test(label) ? "ol" : "ul";
    marker.remove();

    if (paragraph.previousElementSibling !== open[0]?.list) open = [];
    open = open.filter((outer) => outer.level < level || (outer.level === level && outer.list.matches(tag)));
    if (open.at(-1)?.level !== level) {
      const list = page.ownerDocument.createElement(tag);
      list.setAttribute("start", /(\d+)\D*$/.exec(label)?.[1] ?? "1");
      const parent = open.at(-1)?.list.lastElementChild;
      if (parent) parent.append(list);
      else paragraph.before(list);
      open.push({ level, list });
    }
    open.at(-1)?.list.appendChild(page.ownerDocument.createElement("li")).append(paragraph);
  }
}
