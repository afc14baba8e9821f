import { type ChainedCommands, type Editor, useEditorState } from "@tiptap/react";
import {
  Bold,
  Code,
  Heading2,
  Italic,
  Link,
  List,
  ListChecks,
  ListOrdered,
  type LucideIcon,
  SquareCode,
  Strikethrough,
  Table,
  TextQuote,
} from "lucide-react";
import { useState } from "react";
import { ToggleButton, Toolbar } from "react-aria-components";
import { IconButton } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { useAutoFocus } from "@/ui/controls/use-auto-focus";
import { Dialog } from "@/ui/overlays/Dialog";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { withScheme } from "./addresses";
import { isTask, setTasks } from "./list-item";

type Command = (chain: ChainedCommands, editor: Editor) => ChainedCommands;

const inTask = (editor: Editor) => isTask(editor.getAttributes("listItem"));
const linkMark = (editor: Editor) => (editor.isActive("address") ? "address" : "link");
const inside = (name: string) => (editor: Editor) => editor.isActive(name);

const formats: { label: string; icon: LucideIcon; isOn(editor: Editor): boolean; toggle: Command }[] = [
  {
    label: "Heading",
    icon: Heading2,
    isOn: inside("heading"),
    toggle: (chain, editor) => (editor.isActive("heading") ? chain.setParagraph() : chain.setHeading({ level: 2 })),
  },
  { label: "Bold", icon: Bold, isOn: inside("bold"), toggle: (chain) => chain.toggleBold() },
  { label: "Italic", icon: Italic, isOn: inside("italic"), toggle: (chain) => chain.toggleItalic() },
  { label: "Strikethrough", icon: Strikethrough, isOn: inside("strike"), toggle: (chain) => chain.toggleStrike() },
  { label: "Code", icon: Code, isOn: inside("code"), toggle: (chain) => chain.toggleCode() },
  {
    label: "Bulleted list",
    icon: List,
    isOn: (editor) => editor.isActive("bulletList") && !inTask(editor),
    toggle: (chain, editor) => (inTask(editor) ? chain.command(setTasks(false)) : chain.toggleBulletList()),
  },
  {
    label: "Numbered list",
    icon: ListOrdered,
    isOn: inside("orderedList"),
    toggle: (chain) => chain.toggleOrderedList(),
  },
  {
    label: "Task list",
    icon: ListChecks,
    isOn: inTask,
    toggle: (chain, editor) =>
      (editor.isActive("listItem") ? chain : chain.toggleBulletList()).command(setTasks(!inTask(editor))),
  },
  { label: "Quote", icon: TextQuote, isOn: inside("blockquote"), toggle: (chain) => chain.toggleBlockquote() },
  { label: "Code block", icon: SquareCode, isOn: inside("codeBlock"), toggle: (chain) => chain.toggleCodeBlock() },
];

const tableCommands: Record<string, Command> = {
  "Add a row below": (chain) => chain.addRowAfter(),
  "Add a column after": (chain) => chain.addColumnAfter(),
  "Delete the row": (chain) => chain.deleteRow(),
  "Delete the column": (chain) => chain.deleteColumn(),
  "Delete the table": (chain) => chain.deleteTable(),
};

export function RichTextToolbar({ editor }: { editor: Editor }) {
  const [linking, setLinking] = useState(false);
  const now = useEditorState({
    editor,
    selector: ({ editor }) => ({
      formats: formats.map(({ isOn }) => isOn(editor)),
      link: editor.isActive(linkMark(editor)),
      table: editor.isActive("table"),
    }),
  });
  const run = (command: Command) => command(editor.chain().focus(), editor).run();

  return (
    <>
      <Toolbar className="rich-text-tools" aria-label="Formatting">
        {formats.map(({ label, icon, toggle }, index) => (
          <Tool key={label} icon={icon} label={label} isOn={now.formats[index]} onPress={() => run(toggle)} />
        ))}
        <Tool icon={Link} label="Link" isOn={now.link} onPress={() => setLinking(true)} />
        {now.table ? (
          <Menu trigger={<IconButton icon={Table} label="Change the table" />}>
            {Object.entries(tableCommands).map(([name, command]) => (
              <MenuItem key={name} onAction={() => run(command)}>
                {name}
              </MenuItem>
            ))}
          </Menu>
        ) : (
          <Tool icon={Table} label="Table" onPress={() => run((chain) => chain.insertTable({ rows: 3, cols: 2 }))} />
        )}
      </Toolbar>
      {linking && <LinkDialog editor={editor} onClose={() => setLinking(false)} />}
    </>
  );
}

export function Tool({
  icon: Icon,
  label,
  isOn = false,
  onPress,
}: {
  icon: LucideIcon;
  label: string;
  isOn?: boolean;
  onPress(): void;
}) {
  return (
    <ToggleButton
      className="button icon-button"
      aria-label={label}
      isSelected={isOn}
      preventFocusOnPress
      onPress={onPress}
    >
      <Icon>
        <title>{label}</title>
      </Icon>
    </ToggleButton>
  );
}

function LinkDialog({ editor, onClose }: { editor: Editor; onClose(): void }) {
  const address = useAutoFocus();

  async function apply(typed: string) {
    const href = withScheme(typed);
    if (href && !editor.can().setLink({ href })) throw new Error("That kind of address cannot be linked to.");
    const chain = editor.chain().focus().extendMarkRange(linkMark(editor));
    if (!href) chain.unsetLink();
    else if (editor.isActive(linkMark(editor)) || !editor.state.selection.empty) chain.setLink({ href });
    else chain.insertContent({ type: "text", text: typed, marks: [{ type: "link", attrs: { href } }] });
    chain.run();
    onClose();
  }

  return (
    <Dialog title="Link" onClose={onClose}>
      {/* React would carry this form's submit event up to a form around the editor. */}
      <div onSubmit={(event) => event.stopPropagation()}>
        <Form submitLabel="Apply" onSubmit={(field) => apply(field("address").trim())} onCancel={onClose}>
          <Field
            label="Address"
            name="address"
            hint="Leave it empty to remove the link."
            defaultValue={editor.getAttributes(linkMark(editor)).href}
            ref={address}
          />
        </Form>
      </div>
    </Dialog>
  );
}
