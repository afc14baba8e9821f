import { writeFile } from "node:fs/promises";
import { expect, type Locator, test } from "@playwright/test";
import { unwrap } from "@/api/problem";
import { type Account, byId } from "./account";
import { pointIn, type Screen } from "./screen";

export async function drawImage({ page }: Screen, width: number, height: number, type = "image/png"): Promise<Buffer> {
  const dataUrl = await page.evaluate(
    ({ type, ...size }) => {
      const canvas = Object.assign(document.createElement("canvas"), size);
      const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
      pen.fillStyle = `hsl(${size.width} 60% 70%)`;
      pen.fillRect(0, 0, size.width, size.height);
      pen.font = `${size.width / 8}px sans-serif`;
      pen.strokeText(`${size.width} × ${size.height}`, size.width / 5, size.height / 2);
      return canvas.toDataURL(type);
    },
    { width, height, type },
  );
  return Buffer.from(dataUrl.split(",")[1] ?? "", "base64");
}

/** A photo that is that size once it is turned as its Exif says. A phone held upright takes these. */
export async function drawSidewaysPhoto(screen: Screen, width: number, height: number): Promise<Buffer> {
  const jpeg = await drawImage(screen, height, width, "image/jpeg");
  const turnRight = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  return Buffer.concat([jpeg.subarray(0, 2), turnRight, jpeg.subarray(2)]);
}

/** Attaches an image to a card through the API, and returns its id. */
export async function attachImage(who: Account, cardId: number, image: Buffer, { cover = false } = {}) {
  const { id } = await unwrap(
    who.api.POST("/api/v1/cards/{id}/attachments", {
      params: { path: { id: cardId }, query: { name: "picture" } },
      headers: { "Content-Type": "application/octet-stream" },
      body: "",
      bodySerializer: () => new Uint8Array(image),
    }),
  );
  if (cover) await unwrap(who.api.PUT("/api/v1/cards/{id}/cover", { ...byId(cardId), body: { attachment_id: id } }));
  return id;
}

/** Writes a file for the browser to read, and returns its path. */
export async function onDisk(name: string, content: Buffer | string): Promise<string> {
  const path = test.info().outputPath(name);
  await writeFile(path, content);
  return path;
}

/** Pastes an image through the browser's own clipboard, with whatever `texts` the program that copied it would add. */
export async function pasteImage({ page }: Screen, image: Buffer, texts: Record<string, string> = {}) {
  await page.context().grantPermissions(["clipboard-write", "clipboard-read"]);
  await page.evaluate(
    ({ base64, texts }) => {
      const png = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], { type: "image/png" });
      return navigator.clipboard.write([new ClipboardItem({ ...texts, "image/png": png })]);
    },
    { base64: image.toString("base64"), texts },
  );
  await page.keyboard.press("ControlOrMeta+v");
}

/** Drags files in from outside the browser. */
export async function dropFiles({ page }: Screen, target: Locator, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  const drag = { ...(await pointIn(target)), data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, ...drag });
}

export async function pickFiles(screen: Screen, button: string, ...files: string[]) {
  const [chooser] = await Promise.all([screen.page.waitForEvent("filechooser"), screen.button(button).click()]);
  await chooser.setFiles(files);
}

/** The image has loaded, and is this many pixels wide. */
export const expectImage = (image: Locator, width: number) => expect(image).toHaveJSProperty("naturalWidth", width);
