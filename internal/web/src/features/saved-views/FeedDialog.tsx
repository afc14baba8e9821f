import { useQuery } from "@tanstack/react-query";
import type { SavedView } from "@/api/types";
import { Notice } from "@/ui/display/Notice";
import { SecretDialog } from "@/ui/overlays/SecretDialog";
import { createFeed, feedsQuery } from "./requests";

export function FeedDialog({ view, onClose }: { view: SavedView; onClose(): void }) {
  const exists = useQuery(feedsQuery).data?.some((feed) => feed.view_id === view.id);
  const create = async () => ({
    label: "Address",
    value: await createFeed(view),
    note: "Add it to your calendar as a subscription. It is shown only now. Revoke it under Calendar feeds, in the account menu.",
  });
  return (
    <SecretDialog
      title="Calendar feed"
      submitLabel={exists ? "Replace the address" : "Make an address"}
      onCreate={create}
      onClose={onClose}
    >
      <p>
        Your calendar can show the cards of “{view.name}” that have a due date. Anyone with the address can read their
        titles, so keep it private.
      </p>
      {exists && <Notice tone="warning">You have a feed of this view already. Its address will stop working.</Notice>}
    </SecretDialog>
  );
}
