import { useQuery } from "@tanstack/react-query";
import { Unlink } from "lucide-react";
import { useRefreshOn } from "@/api/live/digests";
import type { Card, CardLink } from "@/api/types";
import type { FieldProps } from "@/features/card/use-field";
import { IconButton } from "@/ui/controls/Button";
import { confirmThen } from "@/ui/overlays/confirm";
import { keepFocusInside } from "@/ui/overlays/keep-focus-inside";
import { attempt } from "@/ui/overlays/toasts";
import { offerUndo } from "@/ui/overlays/undo";
import { Named, Unseen } from "./ChildList";
import { isReversed, linkNames, linksQuery, setLink } from "./link-requests";
import { useLinkable } from "./tree";
import "./links.css";

/** The cards that this one is linked with, if there are any. */
export function Links({ board, card, editable }: FieldProps) {
  const { data: links = [] } = useQuery(linksQuery(card));
  useRefreshOn(linksQuery(card).queryKey, ({ hasBoard, hasCard }) =>
    links.some(({ card: other }) =>
      other ? other.board_id !== card.board_id && hasCard(other) : hasBoard((id) => id !== card.board_id),
    ),
  );
  const canEditOther = useLinkable(card);
  if (links.length === 0) return null;

  const byKind = Map.groupBy(links, ({ kind }): string => kind);
  const removable = ({ kind, card }: CardLink) => editable && (!isReversed(kind) || (card && canEditOther(card)));
  return (
    <section className="card-links tree" aria-label="Links">
      {Object.entries(linkNames)
        .filter(([kind]) => byKind.has(kind))
        .map(([kind, name]) => (
          <div key={kind}>
            <h3>{name}</h3>
            <ul aria-label={name}>
              {byKind.get(kind)?.map((link) => (
                <li key={link.id} className="tree-row" data-left-out={isCleared(link) || undefined}>
                  <div className="tree-name">
                    {link.card ? <Named card={link.card} board={board} /> : <Unseen />}
                    {!link.card && isCleared(link) && <small>No longer blocking</small>}
                  </div>
                  {removable(link) && (
                    <IconButton
                      icon={Unlink}
                      label={`Unlink ${link.card?.title ?? "the hidden card"}`}
                      onPress={keepFocusInside(() => unlink(card, link))}
                    />
                  )}
                </li>
              ))}
            </ul>
          </div>
        ))}
    </section>
  );
}

const isCleared = ({ kind, blocking }: CardLink) => kind === "blocked_by" && !blocking;

function unlink(card: Card, { kind, id, card: other }: CardLink) {
  const set = (linked: boolean) => setLink(card, kind, id, linked);
  if (!other) {
    const consequence = "It is on a board that you cannot see, so you will not be able to link it again.";
    return confirmThen({ title: "Unlink this card?", consequence, label: "Unlink", action: () => set(false) });
  }
  attempt(`${other.key} was not unlinked`, () => {
    const done = set(false);
    const reverse = () => done.then(() => set(true));
    const words = { title: `${other.key} unlinked`, undone: `${other.key} linked again` };
    return offerUndo({ shownAtOnce: false, done, reverse, ...words });
  });
}
