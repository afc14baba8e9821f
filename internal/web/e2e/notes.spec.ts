import { expect, phone, test } from "./harness";
import { expectNoViolations } from "./harness/axe";
import { pick } from "./harness/card";
import { addNote } from "./harness/documents";
import { numbered } from "./harness/tags";

test("a note is written, linked, archived and deleted, live on a viewer's screen", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const viewer = await account("Viewer");
  await board.addMember(viewer, "viewer");
  const [ours, theirs] = [await open(owner, `${board.path}/notes`), await open(viewer, `${board.path}/notes`)];
  await expect(theirs.page.getByText("No notes yet")).toBeVisible();
  await expect(theirs.button("New note")).toHaveCount(0);

  await ours.page.context().grantPermissions(["clipboard-write"]);
  await ours.page.evaluate(() => navigator.clipboard.writeText("[words](https://example.com)"));
  await ours.button("New note").click();
  await ours.field("Title").fill("Minutes");
  const release = await ours.hold(/NotePage.*\.js$/);
  await ours.button("Create note").click();
  await ours.page.keyboard.type("Early ");
  await ours.page.keyboard.press("ControlOrMeta+v");
  await ours.page.keyboard.type("!");
  release();
  await theirs.page.getByRole("link", { name: "Minutes" }).click();
  await expect(ours.field("Note")).toBeFocused();
  await expect(ours.field("Note")).toHaveText("Early words!");
  await expect(ours.field("Note").getByRole("link")).toHaveText("words");
  await ours.page.keyboard.type("\n[ ] Agree");
  await ours.button("Save").click();
  await expect(ours.button("Edit note")).toBeVisible();
  await ours.page.getByRole("checkbox", { name: "Agree" }).check();
  await expect(theirs.page.getByRole("checkbox", { name: "Agree", checked: true })).toBeDisabled();
  await expect(theirs.button("Edit note")).toHaveCount(0);

  await ours.button("Link a card").click();
  await ours.page.keyboard.type("Alpha");
  await ours.dialog("Link a card").getByText("Alpha").click();
  await theirs.button("Alpha").click();
  await expect(theirs.dialog(/-1$/).getByRole("link", { name: "Minutes" })).toBeVisible();
  await theirs.button("Close").click();

  await ours.button("Alpha").click();
  await ours.button("Link a note").click();
  await ours.dialog("Notes").getByText("Minutes").click();
  await expect(theirs.button("Alpha")).toHaveCount(0);
  await ours.page.reload();
  await ours.button("Close").click();

  await ours.button("Archive note").click();
  await expect(theirs.page.getByText("This note is archived.")).toBeVisible();
  await ours.button("Restore Minutes").click();
  await expect(theirs.page.getByText("This note is archived.")).toBeHidden();
  await ours.button("Archive note").click();
  await ours.button("Delete Minutes").click();
  await ours.button("Delete note").click();
  await expect(ours.page.getByText("No notes yet")).toBeVisible();
  await expect(theirs.page.getByText("This note is not available")).toBeVisible();
});

test("a note finds its board's card, however many match elsewhere", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": ["Launch plan"] });
  await owner.createBoard({ "To do": numbered(50, "Launch") }, "Other");
  const screen = await open(owner, (await addNote(owner, board, "Minutes", "Text")).path);
  await pick(screen, "Link a card", "Launch");
  await expect(screen.button("Unlink Launch plan")).toBeVisible();
});

const minutes = `## Launch

We ship on **Friday**, once \`billing\` is [signed off](https://example.com).

- [x] Agree the plan
- [ ] Tell support
  - by mail

| Who | Does |
|---|---|
| Support | Answers |

<details>Raw</details>`;

for (const [colorScheme, device] of [
  ["light", {}],
  ["dark", phone],
] as const) {
  test(`notes have no axe violations in the ${colorScheme} theme`, async ({ owner, open }) => {
    const board = await owner.createBoard({ "To do": [] });
    const note = await addNote(owner, board, "Minutes", minutes);
    const screen = await open(owner, `${board.path}/notes`, { colorScheme, ...device });
    const link = screen.page.getByRole("link", { name: "Minutes" });
    await expect(link).toBeVisible();
    await expectNoViolations(screen);

    await link.click();
    await expect(screen.page.getByRole("table")).toBeVisible();
    await expectNoViolations(screen);

    await screen.button("Edit note").click();
    await expect(screen.field("Note")).toBeFocused();
    await screen.field("Note").getByRole("heading").click();
    await screen.page.keyboard.type(" day");
    await expectNoViolations(screen);

    await note.save(minutes.replace("Launch", "Release"));
    await screen.button("Save").click();
    await expect(screen.page.getByRole("figure").locator("mark")).toHaveText(["Launch day", "Release"]);
    await expectNoViolations(screen);

    await screen.button("Versions").click();
    await expect(screen.page.getByRole("insertion")).toHaveText("Release");
    await expectNoViolations(screen);
  });
}
