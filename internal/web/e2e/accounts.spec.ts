import { unwrap } from "@/api/problem";
import { expect, test } from "./harness";

test("an invitation lets one person in, onto a board", async ({ admin, open, site }) => {
  await admin.createBoard({ "To do": ["Say hello"] }, "Onboarding");
  const inviter = await open(admin, "/admin");
  await inviter.button("New invitation").click();
  await inviter.choose(/^Board:/, "Onboarding");
  await inviter.choose(/^Role:/, "Viewer");
  await inviter.button("Create link").click();
  const path = (await inviter.field("Invitation link").inputValue()).replace(site.first.url, "");

  const guest = await open(null, path);
  await expect(guest.page.getByText("Admin invited you to Onboarding.")).toBeVisible();
  const requests = guest.recordRequests();
  await guest.register("Guest", "guest@example.com");
  await expect(guest.titles("To do")).toHaveText(["Say hello"]);
  await expect(guest.page.getByText("View only")).toBeVisible();
  // Asking about the link again, once it is used, would flash "This link no longer works".
  expect(requests).not.toContain("POST /auth/invitation");

  const latecomer = await open(null, path);
  await expect(latecomer.page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
});

test("an invitation puts someone who has an account on its board, signed in or not", async ({ admin, owner, open }) => {
  async function invite(title: string) {
    const { id } = await admin.createBoard({ "To do": [title] }, title);
    const { token } = await unwrap(admin.api.POST("/api/v1/invitations", { body: { board_id: id } }));
    return `/join#invitation=${token}`;
  }

  const signedIn = await open(owner, await invite("First"));
  await signedIn.loseReply("**/me/invitations");
  await signedIn.button("Join the board").click();
  await expect(signedIn.titles("To do")).toHaveText(["First"]);

  const other = await open(owner, await invite("Second"));
  await other.button("Sign out, to use another account").click();
  await other.register("Twin", owner.user.email);
  await expect(other.field("Email")).toHaveAccessibleDescription(/already an account/);
  await other.button("I already have an account").click();
  await other.signIn(owner.user.email);
  await expect(other.titles("To do")).toHaveText(["Second"]);
});

test("a wrong password is explained, and signing out ends every tab", async ({ owner, open }) => {
  const screen = await open(null, "/");
  await screen.signIn(owner.user.email, "not the password");
  await expect(screen.page.getByRole("alert")).toContainText(/password/);
  await screen.signIn(owner.user.email);
  await expect(screen.button("New board")).toBeVisible();

  const otherTab = await screen.page.context().newPage();
  await otherTab.goto(screen.page.url());
  await expect(otherTab.getByRole("button", { name: "New board" })).toBeVisible();
  await screen.choose(/^Account:/, "Sign out");
  await expect(screen.button("Sign in")).toBeVisible();
  await expect(otherTab.getByRole("button", { name: "Sign in" })).toBeVisible();
});

test("with open registration anyone can sign up", async ({ admin: _, startServer, open }) => {
  const screen = await open(null, "/", { server: await startServer({ flags: ["--open-registration"] }) });
  await screen.button("Create an account").click();
  await screen.register("Newcomer", "newcomer@example.com");
  await expect(screen.page.getByRole("heading", { name: "Start with a board" })).toBeVisible();
});

test("tokens are renewed on the one socket", async ({ owner, startServer, open }) => {
  const board = await owner.createBoard({ "To do": ["Alpha"], Done: [] });
  const server = await startServer({ flags: ["--access-token-ttl", "8s"] });
  const screen = await open(owner, board.path, { server });
  const newSockets: unknown[] = [];
  screen.page.on("websocket", (socket) => newSockets.push(socket.url()));

  // By the second renewal the first token has expired.
  for (const _ of [1, 2]) await screen.page.waitForResponse("**/auth/refresh");
  await board.move("Alpha", "Done");
  await expect(screen.titles("Done")).toHaveText(["Alpha"]);
  expect(newSockets).toEqual([]);
});
