import { type ComponentType, lazy } from "react";
import { Dialog } from "@/ui/overlays/Dialog";
import { ErrorState } from "./states";

/**
 * A component whose code is fetched when it is first drawn. The fetch fails with the connection down, or after
 * an upgrade has renamed the file. `StandIn` is drawn then, so that the page around it lives on.
 */
export const onDemand = <Props,>(load: () => Promise<ComponentType<Props>>, StandIn: ComponentType<NoInfer<Props>>) =>
  lazy(async () => ({ default: await load().catch(() => StandIn) }));

export const notFetched = new Error(
  "The connection was down, or Laneway has been updated. Trying again reloads the page.",
);

/** A browser remembers a failed import until the page is reloaded. */
export const NotFetched = () => <ErrorState error={notFetched} onRetry={() => location.reload()} />;

export const NotFetchedDialog = ({ onClose }: { onClose(): void }) => (
  <Dialog title="Not available" onClose={onClose}>
    <NotFetched />
  </Dialog>
);
