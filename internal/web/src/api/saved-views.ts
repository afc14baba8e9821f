import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys } from "./query-client";
import type { SavedView } from "./types";

/** A board's saved views or, with no board, those of All cards. */
export const savedViewsQuery = (boardId?: number) =>
  queryOptions({
    queryKey: [...keys.mine, "views", boardId],
    queryFn: async () => {
      const request = boardId ? api.GET("/api/v1/boards/{id}/views", byId(boardId)) : api.GET("/api/v1/views");
      return (await unwrap(request)).views;
    },
  });

/** A view's settings have the names of its page's parameters. */
export const searchOf = ({ id, settings }: SavedView) => ({ ...(settings as object), view: id });
