import { queryOptions } from "@tanstack/react-query";
import { unwrap } from "./problem";
import { anonymous } from "./session";

/** How people sign in to this server. */
export const instanceQuery = queryOptions({
  queryKey: ["instance"],
  queryFn: () => unwrap(anonymous.GET("/api/v1/instance")),
  refetchOnWindowFocus: true,
});
