import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import { refresh } from "@/api/query-client";
import type { components } from "@/api/schema.gen";
import type { Body } from "@/api/types";

export type Schedule = components["schemas"]["Schedule"];
export type NewSchedule = Body<"/api/v1/boards/{id}/schedules", "post">;
export type Weekday = NonNullable<NewSchedule["weekdays"]>[number];
export type Timing = Pick<Schedule, "frequency" | "every" | "starts_on"> & { weekdays: Weekday[] };

const everything = ["schedules"];

export const schedulesQuery = (boardId: number) =>
  queryOptions({
    queryKey: [...everything, "of board", boardId],
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/schedules", byId(boardId)))).schedules,
  });

export const datesQuery = (id: number, timing: Timing, schedule_id?: number) =>
  queryOptions({
    queryKey: ["schedule dates", id, timing, schedule_id],
    async queryFn({ signal }) {
      const params = { path: { id }, query: { ...timing, schedule_id } };
      return (await unwrap(api.GET("/api/v1/boards/{id}/schedule-dates", { params, signal }))).next_dates;
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export async function createSchedule(boardId: number, body: NewSchedule): Promise<void> {
  await unwrap(api.POST("/api/v1/boards/{id}/schedules", { ...byId(boardId), body }));
  await refresh(everything);
}

export async function editSchedule(id: number, body: Body<"/api/v1/schedules/{id}", "patch">): Promise<void> {
  await unwrap(api.PATCH("/api/v1/schedules/{id}", { ...byId(id), body }));
  await refresh(everything);
}

export async function deleteSchedule(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/schedules/{id}", byId(id)));
  await refresh(everything);
}
