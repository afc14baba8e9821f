import { randomUUID } from "node:crypto";
import { expect, test } from "./harness";
import { expectNoViolations } from "./harness/axe";

test("people are matched in the preview or later, and claim their own work", async ({ owner, account, open }) => {
  const [annName, boName] = [`Ann ${randomUUID().slice(0, 8)}`, `Bo ${randomUUID().slice(0, 8)}`];
  const ann = await account(annName);
  await account(boName);
  const file = `Title,Status,Assignee,Creator,Created
Mow,To do,${annName},${annName},2026-03-01
Rake,To do,"Lind, B.",,
Sow,To do,cy@example.org,,
`;
  const screen = await open(owner, "/");
  const { page } = screen;
  await screen.button("Import").click();
  await page
    .getByLabel("Exported file")
    .setInputFiles({ name: "garden.csv", mimeType: "text/plain", buffer: Buffer.from(file) });
  await screen.button("Accept 1 suggestion").click();
  await page.getByRole("button", { name: /^Account for cy@/ }).click();
  await page.getByRole("option", { name: "Invite cy@example.org" }).click();
  await expect(screen.dialog("Import garden.csv")).toContainText(/shown by name.*1 card/);
  // The matches outlast a change to a field that names nobody.
  await page.getByRole("button", { name: /Created becomes/ }).click();
  await page.getByRole("option", { name: "Start date" }).click();
  await expectNoViolations(screen);
  await expect(screen.button("Import board")).toBeEnabled();
  await screen.button("Import board").click();
  await expect(page.getByRole("region", { name: "Yet to join" })).toContainText("cy@example.org");
  await page.getByRole("link", { name: "Open board" }).click();

  const assigned = (title: string, name: string) =>
    screen.card(title).getByRole("img", { name: `Assigned to ${name}` });
  await expect(assigned("Mow", annName)).toBeVisible();
  await expect(assigned("Rake", "Lind, B.")).toBeVisible();
  const path = new URL(page.url()).pathname;
  await page.getByRole("button", { name: /^Assignee/ }).click();
  await page.getByRole("option", { name: /Lind, B\./ }).click();
  await expect(screen.card("Mow")).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(screen.card("Rake")).toBeVisible();
  await screen.button("Clear filters").click();

  const anns = await open(ann, path);
  await screen.button("Members").click();
  await expect(screen.button("Match people")).toBeVisible();
  await screen.button("Match people").click();
  await page.getByRole("button", { name: /^Account for Lind/ }).click();
  await page.getByRole("combobox", { name: /^Account for Lind/ }).fill(boName);
  await page.getByRole("option", { name: boName }).click();
  await screen.button("Assign their cards").click();
  await expect(anns.card("Rake").getByRole("img", { name: `Assigned to ${boName}` })).toBeVisible();

  await anns.button("Members").click();
  await anns.button(`Claim ${annName}`).click();
  await anns.button("Claim as mine").click();
  await expect(anns.page.getByText("From the import")).toBeHidden();
  await anns.page.reload();
  await anns.card("Mow").click();
  await expect(anns.dialog(/garden/)).toContainText(`by ${annName}`);
});
