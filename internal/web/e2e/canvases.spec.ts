import { unwrap } from "@/api/problem";
import { expect, phone, test } from "./harness";
import { expectNoViolations } from "./harness/axe";
import { addCanvas } from "./harness/documents";
import { type Point, pointIn, type Screen } from "./harness/screen";
import type { Site } from "./harness/server";

const status = ({ page }: Screen) => page.getByRole("status", { name: "Canvas" });
const figure = ({ page }: Screen, name: string) => page.getByRole("group", { name, exact: true });

async function draw(screen: Screen, kind: string, text: string) {
  await screen.button(`Add ${kind}`).click();
  await expect(screen.field("Text")).toBeFocused();
  await screen.page.keyboard.type(text);
  await screen.page.keyboard.press("Escape");
}

async function drag({ page: { mouse } }: Screen, from: Point, to: Point) {
  await mouse.move(from.x, from.y);
  await mouse.down();
  await mouse.move(to.x, to.y, { steps: 8 });
  await mouse.up();
}

function expireLease(site: Site, canvasId: number, inSeconds: number) {
  const sql = `UPDATE leases SET expires_at = clock_timestamp() + interval '${inSeconds} s' WHERE canvas_id = ${canvasId}`;
  return site.sql(sql);
}

test("one person draws while another watches, and then takes over", async ({ owner, account, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const second = await account("Second Editor");
  await board.addMember(second, "editor");
  const [ours, theirs] = [await open(owner, `${board.path}/canvases`), await open(second, `${board.path}/canvases`)];
  await ours.button("New canvas").click();
  await ours.field("Title").fill("Sketch");
  await ours.button("Create canvas").click();
  await theirs.page.getByRole("link", { name: "Sketch" }).click();
  await theirs.page.setViewportSize(phone.viewport);

  await ours.button("Edit").click();
  await ours.button("Done").hover();
  // The second click of a double click on Edit.
  await ours.page.mouse.down({ clickCount: 2 });
  await ours.page.mouse.up({ clickCount: 2 });
  await expect(status(theirs)).toHaveText("Owner is editing");
  await expect(theirs.button("Edit")).toBeDisabled();
  await draw(ours, "sticky note", "Idea");
  await expect(figure(theirs, "Idea")).toBeInViewport();
  await draw(ours, "diamond", "Good?");
  const from = await pointIn(figure(ours, "Good?").locator(".react-flow__handle-right"));
  await drag(ours, from, await pointIn(figure(ours, "Idea")));
  await expect(theirs.page.getByLabel("Arrow from Good? to Idea")).toBeAttached();

  await ours.button("Add card").click();
  await ours.page.keyboard.type("Alpha");
  await ours.dialog("Add card").getByText("Alpha").click();
  await expect(figure(theirs, "Card")).toContainText(`${board.key}-1 · To do`);
  await board.move("Alpha", "Done");
  await expect(figure(theirs, "Card")).toContainText(`${board.key}-1 · Done`);

  await ours.page.getByRole("link", { name: "All canvases" }).click();
  await expect(theirs.button("Edit")).toBeEnabled();
  await theirs.button("Versions").click();
  await theirs.page.getByRole("option", { name: /^Version 1 / }).click();
  await theirs.button("Restore this version").click();
  await expect(theirs.dialog("Versions")).toBeHidden();
  await expect(theirs.page.getByText("Nothing is drawn here yet.")).toBeVisible();
  await expect(theirs.button("Edit")).toBeEnabled();
});

test("a holder who slept is refused, and gets their drawing back as a copy", async ({ owner, account, open, site }) => {
  const board = await owner.createBoard({ "To do": [] });
  const second = await account("Second Editor");
  await board.addMember(second, "editor");
  const canvas = await addCanvas(owner, board);
  const [sleeper, next] = [await open(owner, canvas.path), await open(second, canvas.path)];
  await sleeper.button("Edit").click();
  await expect(sleeper.button("Done")).toBeVisible();
  const wake = await sleeper.hold(`**/canvases/${canvas.id}`);
  await draw(sleeper, "sticky note", "Dream");

  await expireLease(site, canvas.id, 3);
  await next.page.reload();
  await next.button("Edit").click();
  await draw(next, "rectangle", "Awake");
  await next.button("Done").click();
  await expect(next.button("Edit")).toBeEnabled();

  wake();
  await expect(sleeper.button("Save as a copy")).toBeVisible();
  await expect(figure(sleeper, "Awake")).toBeVisible();
  await sleeper.page.reload();
  await expect(sleeper.button("Save as a copy")).toBeVisible();
  await expect(sleeper.button("Continue editing")).toHaveCount(0);
  const asEditor = { params: { path: { id: board.id, user_id: owner.user.id } }, body: { role: "editor" } } as const;
  await board.addMember(second, "owner");
  await board.addMember(owner, "viewer");
  await expect(sleeper.button("Save as a copy")).toBeHidden();
  await unwrap(second.api.PUT("/api/v1/boards/{id}/members/{user_id}", asEditor));
  await sleeper.button("Save as a copy").click();
  await expect(sleeper.page.getByRole("heading", { name: "Sketch (copy)" })).toBeVisible();
  await expect(figure(sleeper, "Dream")).toBeVisible();
  expect((await canvas.scene()).nodes).toMatchObject([{ text: "Awake" }]);
});

test("work goes on after a lapsed lease, a lost reply and a reload", async ({ owner, open, site }) => {
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }));
  const screen = await open(owner, canvas.path);
  const texts = async () => (await canvas.scene()).nodes.map(({ text }) => text);
  await screen.button("Edit").click();
  await expect(screen.button("Done")).toBeVisible();
  await expireLease(site, canvas.id, 0);
  await draw(screen, "text", "One");
  await expect.poll(texts).toEqual(["One"]);

  let arrives = true;
  await screen.route(`**/canvases/${canvas.id}`, async (route) => {
    if (route.request().method() !== "PUT") return route.continue();
    if (arrives) await route.fetch();
    await route.abort();
  });
  await draw(screen, "text", "Two");
  await expect(status(screen)).toContainText("Not confirmed yet");
  await expect.poll(texts).toEqual(["One", "Two"]);
  arrives = false;
  const refused = screen.page.waitForEvent("requestfailed", (request) =>
    Boolean(request.postData()?.includes("Three")),
  );
  await draw(screen, "text", "Three");
  await refused;

  await screen.page.unrouteAll();
  await screen.page.reload();
  await screen.button("Continue editing").click();
  await expect.poll(texts).toEqual(["One", "Two", "Three"]);
});

test("Done while offline keeps the drawing, and finishes once it is saved", async ({ owner, open }) => {
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }));
  const screen = await open(owner, canvas.path);
  const network = screen.page.context();
  await screen.button("Edit").click();
  await expect(screen.button("Done")).toBeVisible();
  await network.setOffline(true);
  await draw(screen, "sticky note", "One");
  await screen.button("Done").click();
  await expect(status(screen)).toContainText("Not saved");
  await expect(figure(screen, "One")).toBeVisible();
  await network.setOffline(false);
  await expect(screen.button("Edit")).toBeEnabled();
  expect((await canvas.scene()).nodes).toMatchObject([{ text: "One" }]);

  // With nothing to save, the lease that could not be released is not taken for another tab's.
  await screen.button("Edit").click();
  await expect(status(screen)).toHaveText("Saved");
  await network.setOffline(true);
  await screen.button("Done").click();
  await expect(screen.button("Edit")).toBeEnabled();
  await network.setOffline(false);
  await screen.button("Edit").click();
  await draw(screen, "text", "Two");
  await expect.poll(async () => (await canvas.scene()).nodes).toHaveLength(2);
});

test("long texts and the labels of opposite arrows can all be read", async ({ owner, open }) => {
  const words = (length: number) =>
    "Ask support which customers still use the old export. ".repeat(20).slice(0, length);
  const nodes = [
    { id: "a", type: "sticky", x: 0, y: 0, text: words(170) },
    { id: "b", type: "sticky", x: 400, y: 0, text: words(500) },
    { id: "c", type: "diamond", x: -8, y: 360, text: words(70) },
    { id: "d", type: "ellipse", x: -400, y: 300, text: words(90) },
  ];
  const edges = ["b", "c", "d"].flatMap((other) => [
    { source: "a", target: other, text: `Sent on to ${other}` },
    { source: other, target: "a", text: `Sent back from ${other}` },
  ]);
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }), { nodes, edges });
  const screen = await open(owner, canvas.path);
  const [figures, labels] = [screen.page.locator(".figure"), screen.page.locator(".arrow-label")];
  await expect(labels).toHaveCount(6);

  expect(await figures.evaluateAll((all) => all.filter((one) => one.scrollHeight > one.clientHeight + 1))).toEqual([]);
  await expect(figures.first(), "a full note keeps its size").toHaveCSS("height", "160px");
  const boxes = await labels.evaluateAll((all) => all.map((label) => label.getBoundingClientRect()));
  const overlap = (a: DOMRect, b: DOMRect) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);

  await screen.button("Edit").click();
  await expect(screen.button("Done")).toBeVisible();
  await labels.getByText("Sent back from c").click();
  await expect(screen.field("Arrow label")).toHaveValue("Sent back from c");
});

test("someone who is idle gives the canvas up", async ({ owner, open }) => {
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }));
  const screen = await open(owner, canvas.path, { prepare: ({ page }) => page.clock.install() });
  await screen.button("Edit").click();
  await expect(screen.button("Done")).toBeVisible();
  const renewal = screen.page.waitForResponse(
    (response) => response.request().method() === "POST" && response.url().endsWith("/lease"),
  );
  await screen.page.clock.fastForward("00:15");
  expect((await renewal).status()).toBe(200);

  await screen.page.clock.fastForward("02:00");
  await expect(screen.toasts()).toContainText("You were away");
  await expect(screen.button("Edit")).toBeEnabled();
});

test("a figure is added, moved and resized by mouse, and each is one step to undo", async ({ owner, open }) => {
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }));
  const screen = await open(owner, canvas.path);
  const { mouse, keyboard } = screen.page;
  const saved = async () => (await canvas.scene()).nodes[0];
  await screen.button("Edit").click();
  await expect(screen.button("Done")).toBeVisible();
  await mouse.dblclick(600, 400);
  await expect(screen.field("Text")).toBeFocused();
  await keyboard.type("Idea");
  await keyboard.press("Escape");
  await expect.poll(saved).toMatchObject({ type: "sticky", text: "Idea" });
  const added = await saved();

  await drag(screen, await pointIn(figure(screen, "Idea")), { x: 800, y: 400 });
  await drag(screen, await pointIn(screen.page.locator(".react-flow__resize-control.bottom.right")), {
    x: 1000,
    y: 600,
  });
  await expect.poll(async () => (await saved())?.width).toBeGreaterThan(200);
  expect((await saved())?.x).toBeGreaterThan(Number(added?.x) + 100);
  await screen.button("Undo").click();
  await screen.button("Undo").click();
  await expect.poll(saved).toEqual(added);
});

test("a script's odd scene is drawn, edited by keyboard, and kept", async ({ owner, open }) => {
  const odd = [{}, { id: "a", type: "cloud", x: "left", text: ["x"] }, { id: 3, type: "card", card_id: null }];
  const lost = { source: "nowhere", weight: 2 };
  const first = { id: "a", x: 0, y: 240, text: "<b>First</b>", own: { kept: true } };
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }), {
    nodes: [first, ...odd],
    edges: [lost],
  });
  const screen = await open(owner, canvas.path);
  await expect(screen.page.locator(".figure")).toHaveCount(4);

  await screen.button("Edit").click();
  await expect(screen.button("Done")).toBeVisible();
  await figure(screen, "<b>First</b>").focus();
  for (const key of ["Enter", "ArrowRight", "Alt+ArrowDown", "Delete", "ControlOrMeta+z"])
    await screen.page.keyboard.press(key);
  await figure(screen, "<b>First</b>").press("Enter");
  await screen.button("Arrows to").click();
  await screen.dialog("Arrows to").getByText("Card").click();
  await expect.poll(canvas.scene).toEqual({
    nodes: [{ ...first, x: 8, width: 160, height: 88 }, ...odd],
    edges: [lost, { id: expect.any(String), source: "a", target: "3" }],
  });
});

test("a figure is dragged by touch", async ({ owner, open }) => {
  const scene = { nodes: [{ id: "a", type: "sticky", x: 0, y: 0, text: "Idea" }], edges: [] };
  const canvas = await addCanvas(owner, await owner.createBoard({ "To do": [] }), scene);
  const screen = await open(owner, canvas.path, phone);
  await screen.button("Edit").tap();
  await expect(screen.button("Done")).toBeVisible();
  const { x, y } = await pointIn(figure(screen, "Idea"));
  const session = await screen.page.context().newCDPSession(screen.page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  for (const down of [20, 60, 120])
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y + down }] });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await canvas.scene()).nodes[0]?.y).toBeGreaterThan(80);
});

for (const [colorScheme, device] of [
  ["dark", {}],
  ["light", phone],
] as const) {
  test(`a canvas has no axe violations in the ${colorScheme} theme`, async ({ owner, open }) => {
    const board = await owner.createBoard({ "To do": ["Alpha"] });
    const nodes = [
      { id: "a", type: "sticky", x: 0, y: 0, text: "Ask support first" },
      { id: "b", type: "diamond", x: 280, y: 24, text: "Ready?", color: "blue" },
      { id: "c", type: "ellipse", x: 0, y: 260, text: "Wait", color: "red" },
      { id: "d", type: "card", x: 250, y: 260, card_id: board.cardId("Alpha") },
    ];
    const edges = [
      { source: "a", target: "b" },
      { source: "b", target: "c", text: "No" },
      { source: "b", target: "d", text: "Yes" },
    ];
    const screen = await open(owner, (await addCanvas(owner, board, { nodes, edges })).path, {
      colorScheme,
      ...device,
    });
    await screen.button("Open Alpha").click();
    await screen.button("Close").click();
    await expectNoViolations(screen);

    await screen.button("Edit").click();
    await expect(screen.button("Done")).toBeVisible();
    await figure(screen, "Ready?").click();
    await screen.choose("Colour", "Green");
    await expect(screen.page.getByRole("menu")).toBeHidden();
    await expectNoViolations(screen);
  });
}
