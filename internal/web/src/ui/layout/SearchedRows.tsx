import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field } from "@/ui/controls/Field";
import { ShowMore } from "./ShowMore";
import { Loaded } from "./states";
import { uniqueById } from "./unique-by-id";

const mostWithoutSearch = 10;

interface Props<Page, Item> {
  /** Of the search field. */
  label: string;
  typed: string;
  onType(typed: string): void;
  query: UseInfiniteQueryResult<InfiniteData<Page>>;
  itemsOf(page: Page): Item[];
  children(items: Item[]): ReactNode;
}

/** A list that the server searches and pages. Its search field appears once the list is long. */
export function SearchedRows<Page, Item extends { id: number }>(props: Props<Page, Item>) {
  const { label, typed, onType, query, itemsOf, children } = props;
  const items = uniqueById(query.data?.pages.flatMap(itemsOf) ?? []);
  const [searchable, setSearchable] = useState(false);
  if (!searchable && items.length > mostWithoutSearch) setSearchable(true);
  return (
    <>
      {searchable && (
        <Field
          label={label}
          placeholder="Name or handle"
          autoComplete="off"
          maxLength={254}
          value={typed}
          onChange={(event) => onType(event.target.value)}
        />
      )}
      <Loaded query={query}>
        {() =>
          searchable && items.length === 0 ? (
            <p className="faint" role="status">
              Nothing matches.
            </p>
          ) : (
            children(items)
          )
        }
      </Loaded>
      <ShowMore pages={query}>Show more</ShowMore>
    </>
  );
}
