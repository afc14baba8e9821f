import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field } from "@/ui/controls/Field";
import { ShowMore } from "./ShowMore";
import { Loaded } from "./states";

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
  // An item renamed between two pages can be on both.
  const items = [...new Map(query.data?.pages.flatMap(itemsOf).map((item) => [item.id, item])).values()];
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
