import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { type ComponentType, use, useState } from "react";
import { changedParts } from "@/api/changed-parts";
import { parseFilters } from "@/api/filter";
import type { Board, Filters } from "@/api/types";
import { Button, IconButton } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { FormContext } from "@/ui/controls/form-context";
import { counted } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { Dialog } from "@/ui/overlays/Dialog";
import { ActionFields } from "./ActionFields";
import { type Action, cardsAtOnce, createRule, editRule, isTimed, type NamedSentence, type Sentence } from "./rules";
import { TriggerFields } from "./TriggerFields";
import { defaultName, type Things } from "./wording";

const mostActions = 10;

/** What the builder needs of the board. The filter's controls are another feature's. */
export interface Builder {
  board: Board;
  things: Things;
  FilterControls: ComponentType<{ board: Board; filters: Filters; onChange(filters: Filters): void }>;
}

/** A rule to change, or with no id, one to start from. */
export type Draft = NamedSentence & { id?: number };

export function RuleDialog({ builder, draft, onClose }: { builder: Builder; draft: Draft; onClose(): void }) {
  const { board, things } = builder;
  const [sentence, setSentence] = useState<Sentence>({
    when: draft.when,
    filter: draft.filter,
    actions: draft.actions,
  });

  async function save(name: string) {
    const rule = { ...sentence, name: name || defaultName(sentence, things) };
    await (draft.id ? editRule(draft.id, changedParts(draft, rule)) : createRule(board.id, rule));
    onClose();
  }

  return (
    <Dialog title={draft.id ? "Edit rule" : "New rule"} shape="wide" onClose={onClose}>
      <Form
        submitLabel={draft.id ? "Save" : "Add rule"}
        onCancel={onClose}
        onSubmit={(field) => save(field("name").trim())}
      >
        <Clauses builder={builder} sentence={sentence} onChange={setSentence} />
        <Field
          label="Name"
          name="name"
          hint="A card’s history shows it beside what the rule did."
          maxLength={200}
          placeholder={defaultName(sentence, things)}
          defaultValue={draft.name === defaultName(draft, things) ? "" : draft.name}
        />
        {isTimed(sentence.when) && <AtOnce boardId={board.id} sentence={sentence} ruleId={draft.id} />}
      </Form>
    </Dialog>
  );
}

function Clauses(props: { builder: Builder; sentence: Sentence; onChange(sentence: Sentence): void }) {
  const { board, things, FilterControls } = props.builder;
  const { when, filter, actions } = props.sentence;
  const { noteEdit } = use(FormContext);
  // Rows hold what is typed in them, so each keeps its key when another is removed.
  const [keys, setKeys] = useState([...actions.keys()]);

  function change(part: Partial<Sentence>) {
    noteEdit();
    props.onChange({ ...props.sentence, ...part });
  }
  function add() {
    const at = actions.at(-1)?.type === "archive" ? actions.length - 1 : actions.length;
    const action: Action = { type: "comment", body: "" };
    setKeys(keys.toSpliced(at, 0, Math.max(...keys) + 1));
    change({ actions: actions.toSpliced(at, 0, action) });
  }
  function remove(at: number) {
    setKeys(keys.toSpliced(at, 1));
    change({ actions: actions.toSpliced(at, 1) });
  }

  return (
    <div className="rule-clauses">
      <b>When</b>
      <fieldset className="control-row" aria-label="When">
        <TriggerFields things={things} when={when} onChange={(when) => change({ when })} />
      </fieldset>
      <b>If</b>
      <fieldset className="control-row" aria-label="If">
        <FilterControls board={board} filters={parseFilters({ ...filter })} onChange={(filter) => change({ filter })} />
      </fieldset>
      <b>Then</b>
      <div>
        {actions.map((action, at) => (
          <fieldset key={keys[at]} className="control-row" aria-label={`Action ${at + 1}`}>
            <ActionFields
              {...{ things, action }}
              timed={isTimed(when)}
              onChange={(changed) => change({ actions: actions.with(at, changed) })}
            />
            {actions.length > 1 && <IconButton icon={X} label="Remove action" onPress={() => remove(at)} />}
          </fieldset>
        ))}
        {actions.length < mostActions && (
          <Button variant="ghost" icon={Plus} onPress={add}>
            Add an action
          </Button>
        )}
      </div>
    </div>
  );
}

function AtOnce({ boardId, sentence, ruleId }: { boardId: number; sentence: Sentence; ruleId?: number }) {
  const { when, filter } = sentence;
  const { data: cards, error } = useQuery({
    queryKey: ["rule preview", boardId, ruleId, when, filter],
    queryFn: () => cardsAtOnce(boardId, { when, filter }, ruleId),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  if (cards) return <Notice tone="warning">It will run on {counted(cards, "card")} at once.</Notice>;
  return <p className="rule-note">{cards === 0 ? "It has no card to run on yet." : "Counting its cards…"}</p>;
}
