import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { CircleUserRound, LayoutGrid, type LucideIcon, Tag, Users } from "lucide-react";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import { api } from "@/api/client";
import { nameInAssignee } from "@/api/filter";
import { peopleQuery } from "@/api/people";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { useUser } from "@/api/session";
import { teamsQuery } from "@/api/teams";
import type { Person, ViewSettings } from "@/api/types";
import { Picker, type PickerOption, peopleOptions } from "@/ui/controls/Picker";
import { PickerList } from "@/ui/controls/PickerList";
import { useDebounced } from "@/ui/controls/use-debounced";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { foldText } from "@/ui/display/format";
import { Popup } from "@/ui/overlays/Popup";
import { FilterButton } from "./FilterButton";
import { toggled } from "./filters";

interface Ticks<Value> {
  values?: Value[];
  reversed?: boolean;
  onChange(values: Value[]): void;
}

function summaryOf<Value>([first, ...more]: Value[], options: readonly PickerOption<Value>[]) {
  const name = options.find(({ value }) => value === first)?.name;
  return name && (more.length > 0 ? `${name} +${more.length}` : name);
}

/** Lists first what is chosen but not among the options, so that it can be unticked. */
function withChosen<Value>(options: readonly PickerOption<Value>[], values: Value[], nameOf: (value: Value) => string) {
  const absent = values.filter((value) => !options.some((option) => option.value === value));
  return [...absent.map((value): PickerOption<Value> => ({ value, name: nameOf(value) })), ...options];
}

export function TickFilter<Value extends string>(
  props: Ticks<Value> & { label: string; icon: LucideIcon; options: readonly PickerOption<Value>[] },
) {
  const { label, icon, options, values = [], reversed, onChange } = props;
  return (
    <Picker
      label={label}
      trigger={<FilterButton label={label} icon={icon} chosen={summaryOf(values, options)} reversed={reversed} />}
      options={options}
      selected={values}
      onToggle={(value) => onChange(toggled(values, value))}
    />
  );
}

/** Teams and boards in one list, whose values are "team:2" and "board:4". */
export function BoardsFilter({ chosen, onChange }: { chosen: ViewSettings; onChange(part: ViewSettings): void }) {
  const { is_guest } = useUser();
  const boards = useQuery(boardListQuery).data?.filter((board) => !board.archived_at);
  const teams = useInfiniteQuery({ ...teamsQuery(""), enabled: !is_guest }).data?.pages.flatMap((page) => page.teams);
  const options = [
    ...(teams?.length ? [{ id: "mine", name: "My teams" }, ...teams] : []).map(({ id, name }) => ({
      value: `team:${id}`,
      name,
      mark: <Users />,
    })),
    ...(boards ?? []).map((board) => ({
      value: `board:${board.id}`,
      name: board.name,
      mark: <BoardAvatar board={board} />,
    })),
  ];
  const values = (["team", "board"] as const).flatMap((kind) => chosen[kind]?.map((id) => `${kind}:${id}`) ?? []);
  const idsOf = (kind: string, among: string[]) =>
    among.filter((value) => value.startsWith(kind)).map((value) => value.slice(kind.length));
  return (
    <TickFilter
      label="Boards"
      icon={LayoutGrid}
      options={withChosen(options, values, () => (boards && (teams || is_guest) ? "Not available" : "…"))}
      values={values}
      onChange={(next) => onChange({ team: idsOf("team:", next), board: idsOf("board:", next) })}
    />
  );
}

const anyone: PickerOption<string>[] = [
  { value: "me", name: "Me" },
  { value: "none", name: "No assignee" },
];

export function PeopleFilter({
  values = [],
  reversed,
  known,
  onChange,
}: Ticks<string> & { known: Map<number, Pick<Person, "name">> }) {
  const nameOf = (value: string) => nameInAssignee(value) ?? known.get(Number(value))?.name ?? "Someone";
  const chosen = summaryOf(values, withChosen(anyone, values, nameOf));
  return (
    <Popup
      label="Assignee"
      trigger={<FilterButton label="Assignee" icon={CircleUserRound} chosen={chosen} reversed={reversed} />}
    >
      {() => <PeopleList values={values} nameOf={nameOf} onChange={onChange} />}
    </Popup>
  );
}

function PeopleList({ values = [], nameOf, onChange }: Ticks<string> & { nameOf(value: string): string }) {
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim());
  const found = useQuery(peopleQuery(q));
  const options = [
    ...anyone.filter(({ name }) => foldText(name).includes(foldText(q))),
    ...peopleOptions(found.data ?? []).map((option) => ({ ...option, value: String(option.value) })),
  ];
  return (
    <FoundList
      label="Assignee"
      options={q ? options : withChosen(options, values, nameOf)}
      stale={q !== typed.trim() || found.isFetching}
      {...{ typed, setTyped, values, onChange }}
    />
  );
}

export function LabelNameFilter({
  chosen,
  reversed,
  onChange,
}: Omit<Ticks<string>, "values"> & { chosen: ViewSettings }) {
  const values = chosen.label_name ?? [];
  const summary = summaryOf(values, withChosen([], values, String));
  return (
    <Popup label="Label" trigger={<FilterButton label="Label" icon={Tag} chosen={summary} reversed={reversed} />}>
      {() => <LabelNameList chosen={chosen} onChange={onChange} />}
    </Popup>
  );
}

function LabelNameList({ chosen, onChange }: { chosen: ViewSettings; onChange(names: string[]): void }) {
  const { board, team, label_name: values = [] } = chosen;
  const [typed, setTyped] = useState("");
  const query = { board, team, q: useDebounced(typed.trim()) };
  const found = useQuery({
    queryKey: [...keys.mine, "label names", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/all-cards/labels", { params: { query }, signal })),
    placeholderData: keepPreviousData,
  });
  // Commas separate a URL's values, and the server takes a space for one.
  const options = found.data?.names.map((name) => ({ value: name.replaceAll(",", " "), name })) ?? [];
  return (
    <FoundList
      label="Label"
      options={query.q ? options : withChosen(options, values, String)}
      stale={query.q !== typed.trim() || found.isFetching}
      {...{ typed, setTyped, values, onChange }}
    />
  );
}

interface FoundProps extends Ticks<string> {
  values: string[];
  label: string;
  options: PickerOption<string>[];
  stale: boolean;
  typed: string;
  setTyped(typed: string): void;
}

/** Options that the server has searched for. */
function FoundList({ options, values, onChange, setTyped, ...list }: FoundProps) {
  const rows = options.map(({ value, ...option }) => ({
    ...option,
    key: value,
    ticked: values.includes(value),
    pick: () => onChange(toggled(values, value)),
  }));
  const note = rows.length === 0 && !list.stale ? "Nothing matches." : undefined;
  return <PickerList {...list} rows={rows} note={note} onType={setTyped} />;
}
