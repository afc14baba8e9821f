import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { changeBoard } from "@/api/boards";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { Role } from "@/api/types";

const memberPath = "/api/v1/boards/{id}/members/{user_id}";

export const peopleQuery = (q: string) =>
  queryOptions({
    queryKey: ["people", q],
    queryFn: async ({ signal }) => (await unwrap(api.GET("/api/v1/users", { params: { query: { q } }, signal }))).users,
    placeholderData: keepPreviousData,
  });

export const setMember = (id: number, user_id: number, role: Role) =>
  changeBoard(id, unwrap(api.PUT(memberPath, { params: { path: { id, user_id } }, body: { role } })));

export const removeMember = (id: number, user_id: number, hand_to?: number) =>
  changeBoard(id, unwrap(api.DELETE(memberPath, { params: { path: { id, user_id }, query: { hand_to } } })));
