import { api } from "@/api/client";
import { idempotent } from "@/api/idempotent";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import { inLocalZone } from "@/api/time-zones";
import type { ImportReport } from "@/api/types";

export async function importBoard(file: File): Promise<ImportReport> {
  const report = await inLocalZone((time_zone) =>
    idempotent(["import", file.name, file.size, file.lastModified], (header) =>
      unwrap(
        api.POST("/api/v1/imports", {
          params: { header, query: { time_zone } },
          headers: { "Content-Type": "application/octet-stream" },
          // OpenAPI types raw bytes as a string. The file goes in its place, unread.
          body: file.name,
          bodySerializer: () => file,
        }),
      ),
    ),
  );
  await refresh(keys.mine);
  return report;
}
