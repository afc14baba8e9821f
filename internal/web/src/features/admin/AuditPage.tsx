import { getRouteApi, Link } from "@tanstack/react-router";
import { ScrollText } from "lucide-react";
import type { AuditEntry } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Select } from "@/ui/controls/Select";
import { useDebounced } from "@/ui/controls/use-debounced";
import { Moment } from "@/ui/display/Moment";
import { PageHeader } from "@/ui/layout/Page";
import { ShowMore } from "@/ui/layout/ShowMore";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { AdminsOnly } from "./AdminsOnly";
import { useAuditLog } from "./audit-log";
import { type AuditKind, auditKinds, parseAuditSearch } from "./audit-search";
import "./admin.css";

const route = getRouteApi("/signed-in/admin/audit");

const kindOptions = [
  { value: "all" as const, name: "All changes" },
  ...Object.entries(auditKinds).map(([kind, { name }]) => ({ value: kind as AuditKind, name })),
];

export function AuditPage() {
  return (
    <>
      <PageHeader title="Audit log">
        <Link to="/admin" activeOptions={{ exact: true }} className="button" data-variant="ghost">
          Back to Admin
        </Link>
      </PageHeader>
      <AdminsOnly>
        <Filters />
        <Entries />
      </AdminsOnly>
    </>
  );
}

function Filters() {
  const [search, navigate] = [route.useSearch(), route.useNavigate()];
  const narrow = (change: Record<string, string>) =>
    navigate({ search: (old) => parseAuditSearch({ ...old, ...change }), replace: true });
  return (
    <div className="audit-filters">
      <Field
        label="Find"
        placeholder="A person, address, board, team or token"
        autoComplete="off"
        maxLength={254}
        defaultValue={search.q}
        onChange={(event) => narrow({ q: event.target.value.trim() })}
      />
      <Field
        label="Up to"
        type="date"
        defaultValue={search.day}
        onChange={(event) => narrow({ day: event.target.value })}
      />
      <Select
        label="Show"
        variant="secondary"
        options={kindOptions}
        value={search.kind ?? "all"}
        onChange={(kind) => narrow({ kind })}
      />
    </div>
  );
}

function Entries() {
  const search = route.useSearch();
  const log = useAuditLog({ ...search, q: useDebounced(search.q ?? "") });
  return (
    <>
      <Loaded query={log}>
        {({ pages }) => {
          const entries = pages.flatMap((page) => page.entries);
          return entries.length === 0 ? (
            <EmptyState icon={ScrollText} title="No changes found">
              Changes to accounts, access, tokens and links are kept here for two years.
            </EmptyState>
          ) : (
            <ul className="rows" aria-label="Changes, newest first">
              {entries.map((entry) => (
                <EntryRow key={entry.id} entry={entry} />
              ))}
            </ul>
          );
        }}
      </Loaded>
      <ShowMore pages={log}>Show earlier changes</ShowMore>
    </>
  );
}

function EntryRow({ entry: { text, at, source, database_login } }: { entry: AuditEntry }) {
  return (
    <li className="row">
      <div className="row-text audit-entry">
        {text}
        <small>
          <Moment at={at} />
          {source === "command" && " · With the laneway command"}
          {source === "database" && ` · Directly in the database, as ${database_login}`}
        </small>
      </div>
    </li>
  );
}
