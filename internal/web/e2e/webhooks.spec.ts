import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { test as base, expect, phone } from "./harness";
import { byId } from "./harness/account";
import { expectNoViolations } from "./harness/axe";

interface Receiver {
  url: string;
  requests: { headers: IncomingHttpHeaders; body: string }[];
}

/** It answers 503 at /down, 429 at /busy, 400 to anything but a Slack message at /slack, and 204 elsewhere. */
const test = base.extend<{ receiver: Receiver }>({
  async receiver({ playwright: _ }, use) {
    const requests: Receiver["requests"] = [];
    const server = createServer(async (request, reply) => {
      const body = await text(request);
      requests.push({ headers: request.headers, body });
      if (request.url === "/slack" && !body.includes('"blocks"')) reply.writeHead(400).end("no_text");
      else if (request.url === "/busy") reply.writeHead(429, { "Retry-After": "3600" }).end();
      else reply.writeHead(request.url === "/down" ? 503 : 204).end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    await use({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests });
    await once(server.close(), "close");
  },
});

test("an owner adds a webhook, sees a move delivered, and redelivers it", async ({ owner, open, receiver }) => {
  const board = await owner.createBoard({ "To do": ["Ship it"], Doing: [] });
  const screen = await open(owner, board.path);
  const { page } = screen;
  await screen.choose("Board menu", "Webhooks");
  await expect(page.getByText("No webhooks yet")).toBeVisible();
  await expectNoViolations(screen);

  await screen.button("Add webhook").click();
  await screen.field("Address").fill("ftp://receiver.invalid");
  await screen.button("Create webhook").click();
  await expect(page.getByRole("alert")).toContainText("starts with https://");
  await screen.field("Address").fill(receiver.url);
  await screen.button("Create webhook").click();
  const secret = await screen.field("Signing secret").inputValue();
  await screen.button("Done").click();
  await expect(screen.field("Signing secret")).toBeHidden();

  await screen.button(`Deliveries to ${receiver.url}`).click();
  await expect(page.getByText("No deliveries")).toBeVisible();
  await board.move("Ship it", "Doing");
  await page.getByText(/Answered 204 .* after 1 attempt/).click();
  await expect(page.getByText(`webhook-id: ${receiver.requests[0]?.headers["webhook-id"]}`)).toBeVisible();
  await expectNoViolations(screen);

  await screen.button(`Redeliver card.moved of ${board.key}-1`).click();
  await expect(page.getByText(/Answered 204 .* after 2 attempts/)).toBeVisible();
  expect(receiver.requests).toHaveLength(2);
  for (const { headers, body } of receiver.requests) {
    const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
      .update(`${receiver.requests[0]?.headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`)
      .digest("base64");
    expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
  }
});

test("an owner tests a chat webhook, reads its refusal, and mends it", async ({ owner, open, receiver }) => {
  const board = await owner.createBoard({ "To do": [], Doing: [] });
  const screen = await open(owner, board.path);
  const { page } = screen;
  await screen.choose("Board menu", "Webhooks");
  await screen.button("Add webhook").click();
  await screen.field("Address").fill(" https://discord.com/api/webhooks/1/secret");
  await expect(screen.button("Format: Discord")).toBeVisible();
  await screen.field("Address").fill(` ${receiver.url}/slack `);
  for (const box of await page.getByRole("group", { name: "Events" }).getByRole("checkbox").all()) await box.uncheck();
  await screen.button("Create webhook").click();
  await expect(page.getByRole("alert")).toHaveText("Choose at least one event.");
  await page.getByRole("checkbox", { name: "Moved" }).check();
  await expectNoViolations(screen);
  await screen.button("Create webhook").click();
  await expect(screen.field("Signing secret")).toBeHidden();

  await screen.choose(/^Menu of http/, "Send a test");
  await expect(page.getByText("The receiver answered 400: “no_text”. Given up after 1 attempt.")).toBeVisible();
  await screen.press("Escape");
  await expect(page.getByText(/The last delivery to .* failed\. .*no_text/)).toBeVisible();
  await screen.choose(/^Menu of http/, "Edit");
  await screen.button("Format: Discord").click();
  await page.getByRole("menuitemradio", { name: "Slack" }).click();
  await screen.button("Save").click();
  await expect(page.getByText("Slack · 1 event")).toBeVisible();
  await expect(screen.button(`Deliveries to ${receiver.url}/…lack`)).toBeVisible();
  await expect(page.getByText("/slack")).toHaveCount(0);

  await board.addCard("To do", "Ship it");
  await board.move("Ship it", "Doing");
  await expect(page.getByText(/The last delivery/)).toBeHidden();
  expect(receiver.requests).toHaveLength(2);
  expect(receiver.requests[1]?.body).toContain("moved this card from To do to Doing");
});

test("on a phone, a failing webhook is mended, paused and deleted", async ({ owner, open, receiver }) => {
  const board = await owner.createBoard({ "To do": [] });
  const down = `${receiver.url}/down`;
  await owner.api.POST("/api/v1/boards/{id}/webhooks", { params: { path: { id: board.id } }, body: { url: down } });
  await board.addCard("To do", "Ship it");
  const screen = await open(owner, board.path, { ...phone, colorScheme: "dark" });
  const { page } = screen;

  await screen.choose("Board menu", "Webhooks");
  await screen.button(`Deliveries to ${down}`).click();
  await expect(page.getByText(/The receiver answered 503\. Next attempt/)).toBeVisible();
  await expectNoViolations(screen);
  await screen.press("Escape");

  await screen.choose(/^Menu of http/, "Edit");
  await screen.field("Address").fill(receiver.url);
  await screen.button("Save").click();
  await screen.button(`Deliveries to ${receiver.url}`).click();
  await screen.button(`Redeliver card.created of ${board.key}-1`).click();
  await expect(page.getByRole("img", { name: "Delivered" })).toBeVisible();
  await screen.press("Escape");

  await screen.choose(/^Menu of http/, "Pause");
  await expect(page.getByText("Paused · added")).toBeVisible();
  await expectNoViolations(screen);
  await screen.choose(/^Menu of http/, "Delete");
  await screen.button("Delete webhook").click();
  await expect(page.getByText("No webhooks yet")).toBeVisible();
});

test("a receiver's request for a wait reads as one sentence", async ({ owner, open, receiver }) => {
  const board = await owner.createBoard({ "To do": [] });
  await owner.api.POST("/api/v1/boards/{id}/webhooks", { ...byId(board.id), body: { url: `${receiver.url}/busy` } });
  const screen = await open(owner, board.path);
  await screen.choose("Board menu", "Webhooks");
  await screen.choose(/^Menu of http/, "Send a test");

  for (const words of ["Sending goes on", "which ends"]) {
    const notice = screen.page.locator(".notice", { hasText: words });
    expect(await notice.innerText()).toMatch(new RegExp(`${words}: [^\\n]+\\.$`));
  }
});

test("a webhook says that it paused because its owner left", async ({ owner, account, open, receiver }) => {
  const board = await owner.createBoard({ "To do": [] });
  const leaver = await account("Second Owner");
  await board.addMember(leaver, "owner");
  await leaver.api.POST("/api/v1/boards/{id}/webhooks", { ...byId(board.id), body: { url: receiver.url } });
  await board.addMember(leaver, "editor");
  const screen = await open(owner, board.path, phone);

  await screen.choose("Board menu", "Webhooks");
  const reason = screen.page.getByText("Second Owner, who answered for its address, stopped being an owner");
  await expect(reason).toBeVisible();
  await expectNoViolations(screen);
  await screen.choose(/^Menu of http/, "Resume");
  await expect(reason).toBeHidden();
});
