import { useInfiniteQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Search, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { Select } from "@/ui/controls/Select";
import { useDebounced } from "@/ui/controls/use-debounced";
import { PageHeader } from "@/ui/layout/Page";
import { useRowKeys } from "@/ui/layout/PagedRows";
import { ShowMore } from "@/ui/layout/ShowMore";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { optionsOf } from "@/ui/overlays/Menu";
import { HitIcon, Marked } from "./HitText";
import { type Hit, hitsOf, keyOf, linkTo, longestSearch, searchQuery, whereIs } from "./search";
import { hitKindNames } from "./search-params";

const route = getRouteApi("/signed-in/search");
const kinds = optionsOf({ all: "Everything", ...hitKindNames });

export function SearchPage() {
  const { q = "", in: kind } = route.useSearch();
  const navigate = route.useNavigate();
  const query = useInfiniteQuery(searchQuery(q, kind));
  useRowKeys();

  return (
    <>
      <PageHeader title="Search" />
      <div className="page-body">
        <div className="search-controls">
          <SearchField q={q} />
          <Select
            label="Search in"
            options={kinds}
            value={kind ?? "all"}
            onChange={(chosen) => navigate({ search: { q, in: chosen === "all" ? undefined : chosen }, replace: true })}
          />
        </div>
        {q ? (
          <>
            <Loaded query={query}>{({ pages }) => <Hits hits={hitsOf(pages)} />}</Loaded>
            <ShowMore pages={query}>Show more</ShowMore>
          </>
        ) : (
          <EmptyState icon={Search} title="Search all your boards">
            Find cards, comments, notes and files by their words.
          </EmptyState>
        )}
      </div>
    </>
  );
}

function SearchField({ q }: { q: string }) {
  const navigate = route.useNavigate();
  const [typed, setTyped] = useState<string>();
  const settled = useDebounced(typed);
  useEffect(() => {
    if (settled !== undefined)
      void navigate({ search: (rest) => ({ ...rest, q: settled.trim() || undefined }), replace: true });
  }, [settled, navigate]);
  // What is typed leads until the address has it, and then the address, which Back and the palette also change.
  const [shownFor, setShownFor] = useState(q);
  if (shownFor !== q) {
    setShownFor(q);
    if (q !== settled?.trim()) setTyped(undefined);
  }
  return (
    <input
      type="search"
      className="input"
      aria-label="Search for"
      maxLength={longestSearch}
      value={typed ?? q}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

function Hits({ hits }: { hits: Hit[] }) {
  if (hits.length === 0) {
    return (
      <EmptyState icon={SearchX} title="Nothing matches">
        Try fewer words, or a part of one.
      </EmptyState>
    );
  }
  return (
    <ul className="rows" aria-label="Results">
      {hits.map((hit) => (
        <li key={keyOf(hit)} className="row">
          <HitIcon hit={hit} />
          <div className="row-text">
            <Link {...linkTo(hit)} className="row-link">
              <Marked {...hit.title} />
            </Link>
            {hit.excerpt.text && (
              <p className="hit-excerpt">
                <Marked {...hit.excerpt} />
              </p>
            )}
            <small className="truncate">{whereIs(hit)}</small>
          </div>
        </li>
      ))}
    </ul>
  );
}
