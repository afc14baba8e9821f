import { useQuery } from "@tanstack/react-query";
import { Outlet, useRouter } from "@tanstack/react-router";
import { PanelLeft } from "lucide-react";
import { useEffect, useState } from "react";
import { useMinePolling } from "@/api/live/mine";
import { useFreshUser } from "@/features/account/use-fresh-user";
import { unreadQuery } from "@/features/inbox/inbox";
import { Keyboard } from "@/features/palette/Keyboard";
import { IconButton } from "@/ui/controls/Button";
import { onDemand } from "@/ui/layout/on-demand";
import logo from "@/ui/logo.svg";
import { CardChip } from "@/ui/markdown/card-chip";
import { Dialog } from "@/ui/overlays/Dialog";
import { Navigation } from "./Navigation";
import "./shell.css";

const Chip = onDemand(
  async () => (await import("@/features/card/Chip")).Chip,
  ({ children }) => children,
);

export function Shell() {
  const [drawerOpen, setDrawerOpen] = useState(false);
  const unread = useQuery(unreadQuery).data;
  useFreshUser();
  useMinePolling();
  const router = useRouter();
  useEffect(() => router.subscribe("onResolved", () => setDrawerOpen(false)), [router]);

  return (
    <div className="shell">
      <aside className="sidebar">
        <div className="brand">
          <img src={logo} alt="" width={20} height={20} />
          Laneway
        </div>
        <Navigation />
      </aside>
      <main className="workspace">
        <IconButton
          className="drawer-button"
          icon={PanelLeft}
          label="Menu"
          data-unread={unread || undefined}
          onPress={() => setDrawerOpen(true)}
        />
        <CardChip value={Chip}>
          <Outlet />
        </CardChip>
      </main>
      {drawerOpen && (
        <Dialog title="Laneway" shape="drawer" onClose={() => setDrawerOpen(false)}>
          <Navigation />
        </Dialog>
      )}
      <Keyboard />
    </div>
  );
}
