import { changeBoard } from "./boards";
import { api, byId } from "./client";
import { enqueueWrite } from "./live/queue";
import { unwrap } from "./problem";
import { queryClient } from "./query-client";
import type { components } from "./schema.gen";
import type { Column, Filters } from "./types";

export type BulkArchive = components["schemas"]["BulkArchive"];

const pollMs = 1_000;

export const startBulkArchive = ({ id, board_id }: Column, filter: Filters) =>
  changeBoard(
    board_id,
    enqueueWrite(board_id, () =>
      unwrap(api.POST("/api/v1/columns/{id}/bulk-archives", { ...byId(id), body: { filter } })),
    ),
  );

export const undoBulkArchive = ({ board_id }: Column, { id }: BulkArchive) =>
  changeBoard(
    board_id,
    enqueueWrite(board_id, () => unwrap(api.POST("/api/v1/bulk-archives/{id}/undo", byId(id)))),
  );

/** Reports each reading for as long as the state lasts, and returns the first that differs. */
export async function followBulkArchive(
  bulk: BulkArchive,
  state: BulkArchive["state"],
  report: (bulk: BulkArchive) => void,
) {
  let latest = bulk;
  while (latest.state === state) {
    report(latest);
    await new Promise((resolve) => setTimeout(resolve, pollMs));
    latest = await queryClient.fetchQuery({
      queryKey: ["bulk-archive", bulk.id],
      queryFn: () => unwrap(api.GET("/api/v1/bulk-archives/{id}", byId(bulk.id))),
      staleTime: 0,
    });
  }
  return latest;
}
