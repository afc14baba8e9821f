import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { changeBoard } from "@/api/boards";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { Role } from "@/api/types";

const memberPath = "/api/v1/boards/{id}/members/{user_id}";

export const membersQuery = (id: number, q: string) =>
  infiniteQueryOptions({
    queryKey: [...keys.board(id), "members", q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/boards/{id}/members", { params: { path: { id }, query: { q, cursor } }, signal })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });

export const setMember = (id: number, user_id: number, role: Role) =>
  changeBoard(id, unwrap(api.PUT(memberPath, { params: { path: { id, user_id } }, body: { role } })));

export const removeMember = (id: number, user_id: number, hand_to?: number) =>
  changeBoard(id, unwrap(api.DELETE(memberPath, { params: { path: { id, user_id }, query: { hand_to } } })));
