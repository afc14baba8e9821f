import { useQuery } from "@tanstack/react-query";
import { Waypoints } from "lucide-react";
import { useState } from "react";
import { searchCards } from "@/api/card-lookup";
import type { Card, LocatedCard } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { CardSearchList } from "@/ui/controls/CardPicker";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { isReversed, type LinkKind, linkNames, linksQuery, setLink } from "./link-requests";
import { useLinkable } from "./tree";
import "./links.css";

const offered = ["blocked_by", "blocks", "related", "duplicate_of"] as const;

export function AddLink({ card }: { card: Card }) {
  const trigger = (
    <Button variant="ghost" icon={Waypoints}>
      Link a card
    </Button>
  );
  return (
    <Popup trigger={trigger} label="Link a card">
      {(close) => <Choice card={card} onDone={close} />}
    </Popup>
  );
}

function Choice({ card, onDone }: { card: Card; onDone(): void }) {
  const [kind, setKind] = useState<LinkKind>("blocked_by");
  const { data: links = [] } = useQuery(linksQuery(card));
  const canEditOther = useLinkable(card);
  const accept = (other: LocatedCard) =>
    (isReversed(kind) ? canEditOther(other) : other.id !== card.id) &&
    !links.some((link) => link.kind === kind && link.id === other.id);

  function pick(other: LocatedCard) {
    onDone();
    attempt(`${other.key} was not linked`, () => setLink(card, kind, other.id, true));
  }

  return (
    <>
      <fieldset className="link-kinds" aria-label="This card is">
        {offered.map((each) => (
          <Button
            key={each}
            variant="ghost"
            aria-pressed={each === kind}
            preventFocusOnPress
            onPress={() => setKind(each)}
          >
            {linkNames[each]}
          </Button>
        ))}
      </fieldset>
      <CardSearchList label="Card to link" search={searchCards} accept={accept} onPick={pick} />
    </>
  );
}
