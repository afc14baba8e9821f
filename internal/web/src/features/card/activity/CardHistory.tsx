import { useInfiniteQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { cardName } from "@/api/card-name";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { Actor } from "@/ui/display/Actor";
import { ChangeWords } from "@/ui/display/ChangeWords";
import { Moment } from "@/ui/display/Moment";
import { ShowMore } from "@/ui/layout/ShowMore";
import { Loaded } from "@/ui/layout/states";
import { SyncClash } from "./SyncClash";

export function CardHistory({ cardId: id }: { cardId: number }) {
  const query = useInfiniteQuery({
    ...byCursor,
    queryKey: [...keys.card(id), "history"],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/cards/{id}/history", { params: { path: { id }, query: { cursor } }, signal })),
  });
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          <ol className="card-history">
            {pages
              .flatMap((page) => page.events)
              .map((event) => (
                <Fragment key={event.id}>
                  <li>
                    <p>
                      <Actor of={event} /> <ChangeWords change={event} cardName={cardName} />
                    </p>
                    <Moment at={event.at} />
                    {event.field === "description_clash" && <SyncClash event={event} />}
                  </li>
                  {event.history_missing && <li data-gap>The import did not say what happened just before this.</li>}
                </Fragment>
              ))}
          </ol>
          <ShowMore pages={query}>Show earlier changes</ShowMore>
        </>
      )}
    </Loaded>
  );
}
