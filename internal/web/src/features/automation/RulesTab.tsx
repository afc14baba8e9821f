import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { canEdit } from "@/api/boards";
import { templatesQuery } from "@/api/card-templates";
import { useRefreshWithBoard } from "@/api/live/digests";
import { Button } from "@/ui/controls/Button";
import { Row, RowSection } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { attempt } from "@/ui/overlays/toasts";
import { commonRules } from "./common-rules";
import { doneColumn } from "./parts";
import { type Builder, type Draft, RuleDialog } from "./RuleDialog";
import { RuleLog } from "./RuleLog";
import { RuleRow } from "./RuleRow";
import { cardsAtOnce, createRule, type NamedSentence, type Rule, rulesQuery } from "./rules";
import "./automation.css";

type Props = Omit<Builder, "things"> & { onOpenCard(id: number): void };

/** Past this many rules, a board's people have found their way, and the common ones are no longer offered. */
const mostWithOffers = 4;

export function RulesTab(props: Props) {
  const templates = useQuery(templatesQuery(props.board.id));
  const rules = useQuery(rulesQuery(props.board.id));
  useRefreshWithBoard(rulesQuery(props.board.id).queryKey, props.board.id);
  return (
    <Loaded query={templates}>
      {(templates) => (
        <Loaded query={rules}>
          {(rules) => <Rules {...props} things={{ ...props.board, templates }} rules={rules} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Rules({ rules, onOpenCard, ...builder }: Props & Builder & { rules: Rule[] }) {
  const { board, things } = builder;
  const [draft, setDraft] = useState<Draft>();
  const [logId, setLogId] = useState<number>();
  const [adding, setAdding] = useState(false);
  const logged = rules.find(({ id }) => id === logId);
  const offers = canEdit(board) && rules.length <= mostWithOffers ? commonRules(things, rules) : [];
  const blank: Draft = {
    name: "",
    when: { type: "card.moved", column_id: doneColumn(things)?.id },
    actions: [{ type: "comment", body: "" }],
  };

  /** One that would change cards at once opens in the dialog, which says how many. */
  async function addOrOpen(offer: NamedSentence) {
    setAdding(true);
    await ((await cardsAtOnce(board.id, offer)) > 0 ? setDraft(offer) : createRule(board.id, offer));
  }
  /** The second click of a double click would land on the next offer. */
  function add(offer: NamedSentence, clicks: number) {
    if (adding || clicks > 1) return;
    attempt("The rule was not added", () => addOrOpen(offer).finally(() => setAdding(false)));
  }

  return (
    <>
      {rules.length === 0 ? (
        <p className="rule-note">No rules yet. A rule does something to a card when something happens to it.</p>
      ) : (
        <ul className="rows" aria-label="Rules">
          {rules.map((rule) => (
            <RuleRow
              key={rule.id}
              {...{ rule, things }}
              onEdit={canEdit(board) ? () => setDraft(rule) : undefined}
              onOpenLog={() => setLogId(rule.id)}
            />
          ))}
        </ul>
      )}
      {canEdit(board) && (
        <Button variant="primary" icon={Plus} onPress={() => setDraft(blank)}>
          New rule
        </Button>
      )}
      {offers.length > 0 && (
        <RowSection title="Common rules" level={3}>
          {offers.map((offer) => (
            <Row key={offer.name} name={offer.name}>
              <Button aria-label={`Add: ${offer.name}`} busy={adding} onClick={({ detail }) => add(offer, detail)}>
                Add
              </Button>
            </Row>
          ))}
        </RowSection>
      )}
      {draft && <RuleDialog builder={builder} draft={draft} onClose={() => setDraft(undefined)} />}
      {logged && <RuleLog rule={logged} onOpenCard={onOpenCard} onClose={() => setLogId(undefined)} />}
    </>
  );
}
