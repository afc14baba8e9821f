interface Drops {
  /** The element that would take files that are dropped on this one. It is marked with `data-file-over`. */
  targetOf(element: Element): HTMLElement | null | undefined;
  onDrop(data: DataTransfer, target: HTMLElement): void;
}

const carriesFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");

/** Takes files that are dragged in from outside the page, until the returned function is called. */
export function listenForDrops({ targetOf, onDrop }: Drops): () => void {
  const listening = new AbortController();
  let marked: HTMLElement | null | undefined;

  function follow(event: DragEvent) {
    const target = carriesFiles(event) && event.target instanceof Element ? targetOf(event.target) : null;
    mark(event.type === "dragover" ? target : null);
    if (!target || event.defaultPrevented || !event.dataTransfer) return;
    event.preventDefault();
    if (event.type === "drop") onDrop(event.dataTransfer, target);
  }

  function mark(target: typeof marked) {
    if (target === marked) return;
    marked?.removeAttribute("data-file-over");
    marked = target;
    marked?.setAttribute("data-file-over", "");
  }

  for (const type of ["dragover", "dragleave", "drop"] as const)
    document.addEventListener(type, follow, { signal: listening.signal });
  return () => {
    listening.abort();
    mark(null);
  };
}

/** A browser opens a file that is dropped where nothing takes it, in place of the page. */
export function refuseStrayDrops() {
  function refuse(event: DragEvent) {
    const isInput = event.target instanceof HTMLInputElement && event.target.type === "file";
    if (!carriesFiles(event) || event.defaultPrevented || isInput) return;
    event.preventDefault();
    if (event.dataTransfer) event.dataTransfer.dropEffect = "none";
  }
  addEventListener("dragover", refuse);
  addEventListener("drop", refuse);
}
