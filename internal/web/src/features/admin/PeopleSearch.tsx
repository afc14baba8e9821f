import { useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Account } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { useDebounced } from "@/ui/controls/use-debounced";
import { RowSection } from "@/ui/layout/Page";
import { ShowMore } from "@/ui/layout/ShowMore";
import { Loaded } from "@/ui/layout/states";
import { uniqueById } from "@/ui/layout/unique-by-id";
import { accountsQuery } from "./accounts";

interface Props {
  title: string;
  level?: 2 | 3;
  /** Draws one person's Row. */
  children(account: Account): ReactNode;
}

export function PeopleSearch({ title, level, children }: Props) {
  const [typed, setTyped] = useState("");
  const people = useInfiniteQuery(accountsQuery(useDebounced(typed.trim())));
  return (
    <>
      <Field
        label="Find people"
        placeholder="Name, handle or email address"
        autoComplete="off"
        maxLength={254}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Loaded query={people}>
        {({ pages }) => {
          const found = uniqueById(pages.flatMap((page) => page.accounts));
          return found.length === 0 ? (
            <p className="faint" role="status">
              Nobody matches.
            </p>
          ) : (
            <RowSection title={title} level={level}>
              {found.map((account) => children(account))}
            </RowSection>
          );
        }}
      </Loaded>
      <ShowMore pages={people}>Show more</ShowMore>
    </>
  );
}
