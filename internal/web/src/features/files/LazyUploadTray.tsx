import { Suspense } from "react";
import { useUploads } from "@/api/files/upload-store";
import { onDemand } from "@/ui/layout/on-demand";

const UploadTray = onDemand<object>(
  async () => (await import("./UploadTray")).UploadTray,
  () => null,
);

/** Keeps the tray's code off the first screen. */
export function LazyUploadTray() {
  const isNeeded = useUploads(({ uploads }) => uploads.length > 0);
  return <Suspense>{isNeeded && <UploadTray />}</Suspense>;
}
