import { useQuery } from "@tanstack/react-query";
import { CircleDashed } from "lucide-react";
import { useState } from "react";
import { laneCountsOf } from "@/api/cache/lanes";
import { sumOf } from "@/api/cache/view";
import { searchCards, useLocatedCards } from "@/api/card-lookup";
import { assigneeNamed } from "@/api/filter";
import { importedPeopleQuery } from "@/api/imported-people";
import { mostCardsPerRequest, readCards } from "@/api/live/views";
import { keys } from "@/api/query-client";
import { useUser } from "@/api/session";
import type { LocatedCard } from "@/api/types";
import { laneKindNames, noneName, unseenParentName } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { CardSearchList } from "@/ui/controls/CardPicker";
import { labelOptions, type PickerOption, peopleOptions, TickList } from "@/ui/controls/Picker";
import { Avatar } from "@/ui/display/Avatar";
import { counted } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { Loaded, Skeleton } from "@/ui/layout/states";
import { idsAmong, type TagFilterProps, toggled } from "./filters";

export function TagOptions(props: TagFilterProps) {
  const { board, kind } = props;
  if (kind === "parent") return <ParentOptions {...props} />;
  if (kind === "label") return <Options {...props} options={labelOptions(board.labels)} />;
  return <AssigneeOptions {...props} />;
}

function AssigneeOptions(props: TagFilterProps) {
  const { board, values } = props;
  const { id: myId } = useUser();
  const names = (useQuery(importedPeopleQuery(board.id)).data ?? [])
    .filter(({ name, cards }) => cards > 0 || values.includes(assigneeNamed(name)))
    .map(({ name }) => ({ value: assigneeNamed(name), name, detail: "Imported", mark: <Avatar name={name} /> }));

  // "me" makes a link that shows each reader their own cards. A link that names us by id is kept as it is.
  const mine = values.includes(String(myId)) ? myId : "me";
  const people = peopleOptions(board.members);
  const me = people.filter(({ value }) => value === myId).map((person) => ({ ...person, value: mine, name: "Me" }));
  return <Options {...props} options={[...me, ...people.filter(({ value }) => value !== myId), ...names]} />;
}

function Options({ kind, values, onChange, options }: TagFilterProps & { options: PickerOption<number | string>[] }) {
  const none = { value: "none", name: noneName(kind), mark: <CircleDashed /> };
  return (
    <TickList
      label={laneKindNames[kind]}
      options={[...options.map((option) => ({ ...option, value: String(option.value) })), none]}
      selected={values}
      onToggle={(value) => onChange(toggled(values, value))}
    />
  );
}

/** Lists the parents of this board's cards, those with the most first. Past a request's worth, the rest are searched for. */
function ParentOptions(props: TagFilterProps) {
  const { board, values, onChange } = props;
  const [ticked] = useState(idsAmong(values));
  const [searching, setSearching] = useState(false);
  const families = useQuery({
    queryKey: [...keys.board(board.id), "parents"],
    gcTime: 0,
    async queryFn({ signal }) {
      const lanes = laneCountsOf((await readCards(board.id, { lanes: "parent" }, [], signal)).lane_counts);
      const sizes = [...lanes].flatMap(([id, counts]) =>
        typeof id === "number" ? [[id, sumOf(counts)] as const] : [],
      );
      return new Map(sizes.sort(([, a], [, b]) => b - a));
    },
  });
  const largest = [...(families.data?.keys() ?? [])].slice(0, mostCardsPerRequest);
  const ids = [...new Set([...largest, ...ticked])];
  const { cards, isPending } = useLocatedCards(ids);

  if (searching) {
    const pick = ({ id }: LocatedCard) => onChange([...values, String(id)]);
    return <CardSearchList label="Parent" search={searchCards} accept={(card) => card.child_count > 0} onPick={pick} />;
  }
  if (isPending) return <Skeleton />;
  return (
    <Loaded query={families}>
      {(sizes) => (
        <>
          <Options
            {...props}
            options={ids.map((id) => {
              const card = cards.get(id);
              const mark = card && <KindIcon kind={card.column_kind} />;
              return {
                value: id,
                name: card?.title ?? unseenParentName,
                mark,
                detail: counted(sizes.get(id) ?? 0, "card"),
              };
            })}
          />
          {sizes.size > largest.length && (
            <div className="popup-footer">
              <Button variant="ghost" onPress={() => setSearching(true)}>
                Search all parents
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
