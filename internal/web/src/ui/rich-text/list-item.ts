import { type CommandProps, InputRule, wrappingInputRule } from "@tiptap/core";
import { ListItem } from "@tiptap/extension-list";
import type { Node } from "@tiptap/pm/model";
import { inParagraphs } from "./block-shortcuts";

export const checkedIn = ({ dataset }: HTMLElement) => (dataset.checked ? dataset.checked === "true" : null);

/** As in Markdown, a task is any list item with a box, so one list can hold both kinds. */
export const TaskableItem = ListItem.extend({
  addAttributes: () => ({
    checked: {
      default: null,
      parseHTML: checkedIn,
      renderHTML: ({ checked }) => (checked === null ? {} : { "data-checked": checked }),
    },
  }),

  addKeyboardShortcuts() {
    return {
      ...this.parent?.(),
      Enter: ({ editor }) =>
        editor.commands.splitListItem(this.name, isTask(editor.getAttributes(this.name)) ? { checked: false } : {}),
    };
  },

  addInputRules() {
    const box = /^\[([ xX]?)\] $/;
    const getAttributes = ([, mark]: string[]) => ({ checked: mark?.toLowerCase() === "x" });
    const inItem = new InputRule({
      find: box,
      handler: ({ state, range, match }) => {
        const { $from } = state.selection;
        if ($from.node(-1).type !== this.type || $from.index(-1) > 0) return null;
        state.tr
          .delete(range.from, range.to)
          .setNodeAttribute($from.before(-1), "checked", getAttributes(match).checked);
      },
    });
    return [inItem, wrappingInputRule({ find: box, type: this.type, getAttributes })].map(inParagraphs);
  },

  addNodeView:
    () =>
    ({ node, view, getPos }) => {
      const dom = document.createElement("li");
      if (!isTask(node.attrs)) return { dom, contentDOM: dom };

      const box = dom.appendChild(Object.assign(document.createElement("input"), { type: "checkbox" }));
      box.contentEditable = "false";
      box.addEventListener("mousedown", (event) => event.preventDefault());
      box.addEventListener("change", () =>
        view.dispatch(view.state.tr.setNodeAttribute(getPos() ?? 0, "checked", box.checked)),
      );
      dom.className = "task-list-item";

      function update(next: Node) {
        if (next.type !== node.type || !isTask(next.attrs)) return false;
        box.checked = next.attrs.checked;
        box.ariaLabel = next.firstChild?.textContent || "Task";
        return true;
      }
      update(node);
      const contentDOM = dom.appendChild(document.createElement("div"));
      return { dom, contentDOM, update, ignoreMutation: ({ target }) => target === box };
    },
});

export const isList = (node?: Node) => node?.type.name === "bulletList" || node?.type.name === "orderedList";

export const isTask = (item: Record<string, unknown>) => typeof item.checked === "boolean";

/** Gives the selected items a box, or takes it away. */
export const setTasks =
  (wanted: boolean) =>
  ({ tr }: CommandProps) => {
    tr.doc.nodesBetween(tr.selection.from, tr.selection.to, (node, position, parent, index) => {
      const opensItem = node.isTextblock && index === 0 && parent?.type.name === "listItem";
      if (opensItem && isTask(parent.attrs) !== wanted)
        tr.setNodeAttribute(position - 1, "checked", wanted ? false : null);
    });
    return true;
  };
