import { queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { Notice } from "@/ui/display/Notice";
import { Row, RowSection } from "@/ui/layout/Page";
import { optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";

type Preferences = Body<"/api/v1/me/mail", "put">;

const frequencyNames: Record<Preferences["frequency"], string> = {
  soon: "After a few minutes",
  daily: "Daily digest",
  never: "Never",
};

const preferencesQuery = queryOptions({
  queryKey: [...keys.mine, "mail-preferences"],
  queryFn: () => unwrap(api.GET("/api/v1/me/mail")),
});

/** The browser's zone as the server names it, or "" if the server does not have it. */
const localZoneQuery = queryOptions({
  queryKey: ["local-time-zone"],
  async queryFn() {
    const query = { local: Intl.DateTimeFormat().resolvedOptions().timeZone };
    return (await unwrap(api.GET("/api/v1/time-zones", { params: { query } }))).local;
  },
  staleTime: Number.POSITIVE_INFINITY,
});

const save = (body: Preferences) =>
  attempt("Your choice was not saved", async () => {
    await unwrap(api.PUT("/api/v1/me/mail", { body }));
    await refresh(preferencesQuery.queryKey);
  });

export function MailPreferences() {
  const { data: preferences, error } = useQuery(preferencesQuery);
  const { data: local, isPending } = useQuery(localZoneQuery);
  if (!preferences) return error && <Notice tone="danger">Your choice about mail did not load. {error.message}</Notice>;
  const { frequency, time_zone } = preferences;
  return (
    <RowSection title="Mail">
      <Row name="Unread notifications" detail="From your inbox">
        <Select
          label="Mail unread notifications"
          options={optionsOf(frequencyNames)}
          value={frequency}
          isDisabled={isPending}
          onChange={(frequency) => save({ frequency, time_zone: local || time_zone })}
        />
      </Row>
      {frequency === "daily" && (
        <Row name="Sent at 8:00" detail={`In the time zone ${time_zone}`}>
          {local && local !== time_zone && (
            <Button onPress={() => save({ frequency, time_zone: local })}>Use {local}</Button>
          )}
        </Row>
      )}
    </RowSection>
  );
}
