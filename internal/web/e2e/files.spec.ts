import { readFile } from "node:fs/promises";
import { expect, phone, test } from "./harness";
import { expectNoViolations, expectNoViolationsInBothThemes } from "./harness/axe";
import { comment, openCard } from "./harness/card";
import { addNote } from "./harness/documents";
import {
  attachImage,
  drawImage,
  drawSidewaysPhoto,
  dropFiles,
  expectImage,
  onDisk,
  pasteImage,
  pickFiles,
} from "./harness/files";
import type { Screen } from "./harness/screen";

const uploads = /\/attachments\?name=/;
const section = ({ page }: Screen) => page.getByRole("region", { name: "Files" });
const names = (screen: Screen) => section(screen).locator(".row-link");
const inText = ({ page }: Screen) => page.locator(".markdown img");

/** Whether leaving the page would ask first. */
const warnsOnLeaving = ({ page }: Screen) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

async function swipeLeft({ page }: Screen) {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 300, y: 400 }] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 100, y: 400 }] });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("a pasted image is seen live, viewed, made the cover, renamed and removed", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": [] });
  await board.addCard("To do", "Alpha", "First\n\n![Tracker](https://example.com/pixel.png)\n\nLast");
  const viewer = await account("Viewer");
  await board.addMember(viewer, "viewer");
  const ours = await openCard(open, owner, board, "Alpha");
  const theirs = await openCard(open, viewer, board, "Alpha", phone);
  await expect(section(ours)).toBeHidden();

  await test.step("typing goes on around an upload, and the save waits for it and merges", async () => {
    await ours.button("Edit description").click();
    await expect(ours.field("Description")).toBeFocused();
    const release = await ours.hold(uploads);
    await pasteImage(ours, await drawImage(ours, 900, 500));
    await expect(ours.field("Description")).toContainText(/Image .*\.png · 0%/);
    await ours.page.keyboard.type("See above");
    await board.edit("Alpha", { description: "Changed\n\n![Tracker](https://example.com/pixel.png)\n\nLast" });
    await ours.button("Save").click();
    await expect(ours.page.getByText("Waiting for the upload…")).toBeVisible();
    expect(await warnsOnLeaving(ours)).toBe(true);
    release();
    await expectImage(inText(theirs), 900);
    await expect(ours.button("Edit description")).toBeVisible();
    expect((await board.card("Alpha")).description).toMatch(
      /^Changed\n\n!\[Tracker].*\n\nLast\n\n!\[Image [\d .-]+\.png]\(attachment:\d+\)\n\nSee above$/,
    );
    expect(await warnsOnLeaving(ours)).toBe(false);
  });

  await test.step("a lost reply attaches once, and a file downloads", async () => {
    await ours.loseReply(uploads);
    await pickFiles(ours, "Attach a file", await onDisk("plan.txt", "The plan"));
    await expect(names(ours)).toHaveText(["plan.txt", /^Image/]);
    await dropFiles(ours, ours.field("Title"), await onDisk("tall.png", await drawImage(ours, 300, 1200)));
    await expect(names(theirs)).toHaveText(["tall.png", "plan.txt", /^Image/]);
    const [download] = await Promise.all([theirs.page.waitForEvent("download"), names(theirs).nth(1).click()]);
    expect(await readFile(await download.path(), "utf8")).toBe("The plan");
    await expect(theirs.button("Attach a file")).toBeHidden();
    await theirs.button("Actions for tall.png").click();
    await expect(theirs.page.getByRole("menuitem")).toHaveText(["Download"]);
    await theirs.page.getByRole("menu").press("Escape");
    await expectNoViolationsInBothThemes(ours);
  });

  await test.step("the viewer steps by key and by button, and Escape and Back close only it", async () => {
    await inText(ours).click();
    await expectImage(ours.dialog(/^Image/).getByRole("img", { name: /^Image/ }), 900);
    await ours.press("ArrowRight");
    await expect(ours.dialog("tall.png").getByRole("status")).toHaveText("2 of 2");
    await ours.press("Escape");
    await expect(ours.page.locator("button.embedded-image")).toBeFocused();

    await theirs.button("tall.png").tap();
    await theirs.button("Next image").tap();
    await expect(theirs.dialog(/^Image/)).toBeVisible();
    for (const next of [/^tall/, /^Image/]) {
      await swipeLeft(theirs);
      await expect(theirs.dialog(next)).toBeVisible();
    }
    await expect(theirs.dialog(/^Image/).getByRole("link", { name: "Download" })).toBeInViewport({ ratio: 1 });
    await expectNoViolations(theirs);
    await theirs.page.goBack();
    await expect(theirs.page.getByRole("dialog")).toHaveAccessibleName(/-1$/);
  });

  await test.step("a cover, a new name, and a removal that is undone", async () => {
    await ours.choose(/^Actions for Image/, "Make cover");
    await expectImage(theirs.card("Alpha").locator("img"), 640);
    await ours.choose(/^Actions for Image/, "Rename");
    await expect(ours.field("Name")).toBeFocused();
    await ours.page.keyboard.type("Crash\n");
    await expect(names(theirs).last()).toHaveText("Crash.png");

    await theirs.button("Crash.png").first().tap();
    await expect(theirs.page).toHaveURL(/file=/);
    await ours.choose("Actions for Crash.png", "Remove");
    await ours.button("Undo").hover(); // which keeps its toast from leaving
    await expect(theirs.page).not.toHaveURL(/file=/);
    await expect(theirs.page.locator(".markdown")).toContainText(".png · not available");
    await expect(theirs.card("Alpha").locator("img")).toBeHidden();
    await ours.button("Undo").click();
    await expectImage(inText(theirs), 900);
    await expect(theirs.card("Alpha").locator("img")).toBeAttached();

    await ours.page.getByRole("tab", { name: "History" }).click();
    for (const sentence of ["attached plan.txt", ".png the cover", ".png to Crash.png", "removed the file Crash.png"])
      await expect(ours.page.locator(".card-history")).toContainText(sentence);
  });
});

test("a sideways photo stands upright, and as a cover moves nothing when it loads", async ({ owner, open }) => {
  const board = await owner.createBoard({ "To do": Array.from({ length: 70 }, (_, n) => `Idea ${n + 1}`) });
  const screen = await open(owner, board.path);
  const release = await screen.hold(/\/thumbnail$/);
  const id = await attachImage(owner, board.cardId("Idea 1"), await drawSidewaysPhoto(screen, 200, 400), {
    cover: true,
  });
  const cover = screen.card("Idea 1").locator("img");
  await expect(cover).toHaveCSS("height", "120px");
  const before = await screen.card("Idea 1").boundingBox();
  release();
  await expectImage(cover, 200);
  expect(await screen.card("Idea 1").boundingBox()).toEqual(before);

  await board.edit("Idea 1", { description: `![Photo](attachment:${id})` });
  await screen.button("Activity").click();
  await expect(screen.dialog("Activity")).toContainText(/made picture the cover.*attached picture/);
  await screen
    .dialog("Activity")
    .getByRole("button", { name: `${board.key}-1 Idea 1`, exact: true })
    .first()
    .click();
  await expectImage(inText(screen), 200);
  await expect.poll(() => inText(screen).boundingBox()).toMatchObject({ width: 200, height: 400 });

  const cutShort = Buffer.concat([(await drawImage(screen, 700, 100)).subarray(0, -8), Buffer.alloc(2 ** 20)]);
  const withNoThumbnail = await attachImage(owner, board.cardId("Idea 1"), cutShort);
  await board.edit("Idea 1", { description: `![Photo](attachment:${withNoThumbnail})` });
  await expectImage(inText(screen), 700);
  await screen.page.goBack();
  await expect(screen.page.getByRole("dialog")).toHaveAccessibleName("Activity");
});

test("uploads outlive their dialog, fail clearly and can be cancelled", async ({ owner, open, startServer }) => {
  const board = await owner.createBoard({ "To do": ["Alpha", "Beta"] });
  const note = await addNote(owner, board, "Minutes", "Agreed");
  const server = await startServer({ basePath: "/todo", flags: ["--max-upload", "1MiB", "--board-quota", "1MiB"] });
  const screen = await open(owner, board.path, { server });
  const { page } = screen;
  const tray = page.getByRole("region", { name: "Uploads" });
  const image = await drawImage(screen, 200, 100);
  const log = await onDisk("log [1].txt", "A line");

  await test.step("on the board", async () => {
    const requests = screen.recordRequests();
    await dropFiles(screen, screen.card("Alpha"), await onDisk("big.bin", Buffer.alloc(2 ** 20 + 1)));
    await expect(tray).toContainText(/big.bin to \w+-1.*too large. A file can have up to 1 MiB/);
    expect(requests).not.toContainEqual(expect.stringContaining("/attachments"));
    await screen.button("Dismiss big.bin").click();

    await screen.refuse(uploads);
    await dropFiles(screen, screen.card("Beta"), log);
    await screen.button("Retry log [1].txt").click();
    await expect(screen.card("Beta").getByRole("img", { name: "1 file" })).toBeVisible();

    await dropFiles(screen, screen.card("Beta"), await onDisk("full.bin", Buffer.alloc(2 ** 20)));
    await expect(tray).toContainText("There is no room for it. A board's files can have 1 MiB in all.");
    await startServer(); // which gives the shared database its usual quota again
    await screen.button("Retry full.bin").click();
    await expect(screen.card("Beta").getByRole("img", { name: "2 files" })).toBeVisible();

    const stray = await page.evaluateHandle(() => {
      const data = new DataTransfer();
      data.items.add(new File(["x"], "stray.txt"));
      return data;
    });
    const wouldOpenIt = (header: Element, dataTransfer: DataTransfer) =>
      header.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    expect(await page.getByRole("heading", { level: 1 }).evaluate(wouldOpenIt, stray)).toBe(false);
  });

  await test.step("a draft gets its file while the dialog is closed", async () => {
    await screen.card("Alpha").click();
    await screen.button("Add a description").click();
    await expect(screen.field("Description")).toBeFocused();
    const release = await screen.hold(uploads);
    await pasteImage(screen, image);
    await expect(section(screen)).toContainText("Image");
    await screen.button("Close").click();
    await expect(tray).toContainText(`to ${board.key}-1`);
    release();
    await expect(tray).toBeHidden();
    await page.goto(`${server.url}${board.path}?card=${board.cardId("Alpha")}`);
    await expectImage(screen.field("Description").getByRole("img"), 200);
  });

  await test.step("a spreadsheet's picture of its cells is left out, and a cancelled file leaves nothing", async () => {
    await screen.field("Description").press("ControlOrMeta+End");
    await pasteImage(screen, image, { "text/plain": "a\tb", "text/html": "<table><tr><td>a<td>b</table>" });
    await expect(screen.field("Description").getByRole("columnheader")).toHaveText(["a", "b"]);
    await screen.hold(uploads);
    await pickFiles(screen, "Insert a file", log);
    await screen.button("Cancel log [1].txt").click();
    await screen.button("Save").click();
    await expect(screen.button("Edit description")).toBeVisible();
    expect((await board.card("Alpha")).description).toMatch(/^!\[.*]\(attachment:\d+\)\n\n\| a \| b \|\n\| - \| - \|$/);
    await expect(names(screen)).toHaveText([/^Image/]);
  });

  await test.step("a note takes a file in its Markdown", async () => {
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.goto(`${server.url}${note.path}`);
    await screen.button("Edit note").click();
    await screen.button("Edit as Markdown").click();
    await dropFiles(screen, screen.field("Note"), log);
    await expect(screen.field("Note")).toHaveValue(/^Agreed\[log \\\[1\\].txt]\(attachment:\d+\)$/);
    await screen.button("Save").click();
    await expect(page.getByRole("link", { name: "log [1].txt" })).toHaveCount(2);
  });
});

test("a commenter's files go with their comment, beside their picture", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"] });
  const commenter = await account("Commenter");
  await board.addMember(commenter, "commenter");
  await comment(owner, board.cardId("Alpha"), "What do you see?");
  const theirs = await openCard(open, owner, board, "Alpha");
  const ours = await openCard(open, commenter, board, "Alpha");
  await expect(ours.button("Attach a file")).toBeHidden();
  const image = await drawImage(ours, 320, 200);

  await ours.button("Write a comment…").click();
  await expect(ours.field("New comment")).toBeFocused();
  await ours.refuse(uploads);
  await pasteImage(ours, image);
  await ours.page.keyboard.type("This");
  await ours.button("Comment").click();
  await expect(ours.toasts()).toContainText("was not uploaded");

  const release = await ours.hold(uploads);
  await ours.button(/^Retry Image/).click();
  await ours.button("Comment").click();
  await ours.button("Close").click();
  release();
  const posted = theirs.page.getByRole("article", { name: "Comment by Commenter" });
  await expectImage(posted.getByRole("img"), 320);
  await expect(posted.locator(".markdown")).toHaveText("This");
  await expect(section(theirs)).toContainText("in a comment");
  await ours.card("Alpha").click();
  await expect(ours.button("Write a comment…")).toBeVisible();

  await ours.page.goto(new URL("/account", ours.page.url()).href);
  await pickFiles(ours, "Choose a picture", await onDisk("me.txt", "Not a picture"));
  await expect(ours.toasts()).toContainText("must be a PNG");
  const fetched = theirs.page.waitForResponse(/\/pictures\/\d+$/);
  await pickFiles(ours, "Choose a picture", await onDisk("me.png", image));
  expect((await fetched).status()).toBe(200);
  for (const avatar of [posted.locator(".avatar"), ours.button(/^Account/).locator(".avatar")])
    await expect(avatar).toHaveCSS("background-image", /pictures/);
  await ours.button("Remove picture").click();
  await expect(posted.locator(".avatar")).toHaveAttribute("data-initials", "C");
});
