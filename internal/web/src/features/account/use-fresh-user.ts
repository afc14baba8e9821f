import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { useSession, useUser } from "@/api/session";

/** Keeps the signed-in user's name and rights current between renewals of the session. */
export function useFreshUser() {
  const { data: fresh } = useQuery({
    queryKey: [...keys.mine, "user"],
    queryFn: () => unwrap(api.GET("/api/v1/me")),
    initialData: useUser(),
    staleTime: Number.POSITIVE_INFINITY,
  });
  useEffect(
    () => useSession.setState((session) => (session.user?.id === fresh.id ? { user: fresh } : session)),
    [fresh],
  );
}
