import { Pause, Play } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { ShownView } from "@/api/cache/pending";
import { hasFilters } from "@/api/cache/view";
import { filtersOf } from "@/api/filter";
import { RangePicker } from "@/features/flow/RangePicker";
import { type RangeSearch, type ReplaySearch, rangeOf } from "@/features/flow/search";
import { Button } from "@/ui/controls/Button";
import { useDebounced } from "@/ui/controls/use-debounced";
import { formatMoment } from "@/ui/display/format";
import { ErrorState, Loaded } from "@/ui/layout/states";
import { ReplayColumns } from "./ReplayColumns";
import { momentOf, stepOf, steps, useFrames, useReplay } from "./use-replay";
import "@/features/flow/flow.css";
import "./replay.css";

interface Props {
  view: ShownView;
  search: ReplaySearch;
  onChange(change: ReplaySearch): Promise<void>;
  onOpenCard(id: number): void;
}

const limits = { usual: 50, most: 500 };

export function ReplayPage({ view, search, onChange, onOpenCard }: Props) {
  const { board } = view;
  const [moment, setMoment] = useState(search.moment);
  const [playing, setPlaying] = useState(false);
  const [limit, setLimit] = useState(limits.usual);
  const asked = { ...filtersOf(view.spec), ...rangeOf(search, board.today), at: moment, limit };
  const { query, isBehind } = useReplay(board.id, asked);
  const replay = query.data;
  const step = replay ? stepOf(replay, moment) : steps;
  const goTo = (step: number) => replay && setMoment(momentOf(replay, step));

  // A range of under a second has steps that fall on the same millisecond, so playing counts them itself.
  const [frame, setFrame] = useState(0);
  useFrames(playing && !isBehind && !query.error, replay && frame + 1, () => {
    goTo(frame + 1);
    setFrame(frame + 1);
    setPlaying(frame + 1 < steps);
  });
  function play() {
    const first = step === steps ? 0 : step;
    if (first === 0) goTo(first);
    setFrame(first);
    setPlaying(true);
  }

  // Browsers limit how often the address may change, so it gets only the moments at which the slider rests.
  const resting = useDebounced(playing ? search.moment : moment);
  const written = useRef(search.moment);
  async function keepInAddress(moment?: string) {
    written.current = moment;
    if (moment !== search.moment) await onChange({ moment });
  }
  const onRest = useEffectEvent(keepInAddress);
  useEffect(() => void onRest(resting), [resting]);

  // Any other change of the address, such as by Back, moves the slider.
  useEffect(() => {
    if (search.moment === written.current) return;
    written.current = search.moment;
    setPlaying(false);
    setMoment(search.moment);
  }, [search.moment]);

  function chooseRange(range: RangeSearch) {
    setPlaying(false);
    setMoment(undefined);
    void onChange({ ...range, moment: undefined });
  }
  async function open(id: number) {
    setPlaying(false);
    await keepInAddress(moment); // closing the card goes back to this address
    onOpenCard(id);
  }

  // The server shows now for a moment in the future.
  const isFuture = moment && replay && !isBehind && Date.parse(moment) > Date.parse(replay.at);
  const shownAt = isFuture ? replay.at : (moment ?? replay?.at);
  return (
    <div className="replay-page">
      <div className="flow-filters">
        <RangePicker board={board} search={search} onChange={chooseRange} />
        <Button icon={playing ? Pause : Play} isDisabled={!replay} onPress={playing ? () => setPlaying(false) : play}>
          {playing ? "Pause" : "Play"}
        </Button>
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={shownAt && formatMoment(shownAt)}
          max={steps}
          value={step}
          disabled={!replay}
          onChange={({ target }) => {
            setPlaying(false);
            goTo(target.valueAsNumber);
          }}
        />
        <time dateTime={shownAt}>{shownAt && formatMoment(shownAt)}</time>
      </div>
      <p className="flow-note">
        This is read-only. The order within a column is not recorded, so the latest arrivals come first. Columns have
        today's names and order, and deleted cards are missing.
        {hasFilters(view.spec) && " The filters judge cards as they are today."}
      </p>
      {query.error ? (
        <ErrorState error={query.error} onRetry={() => query.refetch()} />
      ) : (
        <Loaded query={query}>
          {(replay) => (
            <ReplayColumns
              replay={replay}
              busy={isBehind}
              onShowMore={limit < limits.most ? () => setLimit(limits.most) : undefined}
              onOpenCard={open}
            />
          )}
        </Loaded>
      )}
    </div>
  );
}
