import { useQuery } from "@tanstack/react-query";
import { Outlet } from "@tanstack/react-router";
import { PanelLeft } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { useDigestFallback } from "@/api/live/digests";
import { changeScreen, useScreenSetting } from "@/api/screen-settings";
import { useFreshUser } from "@/features/account/use-fresh-user";
import { unreadQuery } from "@/features/inbox/inbox";
import { Keyboard } from "@/features/palette/Keyboard";
import { IconButton } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { onDemand } from "@/ui/layout/on-demand";
import logo from "@/ui/logo.svg";
import { CardChip } from "@/ui/markdown/card-chip";
import { Dialog } from "@/ui/overlays/Dialog";
import { Navigation } from "./Navigation";
import { useDrawer } from "./use-drawer";
import "./shell.css";

const Chip = onDemand(
  async () => (await import("@/features/card/relations/Chip")).Chip,
  ({ children }) => children,
);

export function Shell() {
  const drawer = useDrawer();
  const unread = useQuery(unreadQuery).data;
  useFreshUser();
  useDigestFallback();

  const { density, sidebarHidden } = useScreenSetting((settings) => settings);
  const sidebar = useRef<HTMLElement>(null);
  const hideButton = useRef<HTMLButtonElement>(null);
  const showButton = useRef<HTMLButtonElement>(null);
  function toggleSidebar() {
    const focused = document.activeElement;
    const losesFocus = focused === showButton.current || sidebar.current?.contains(focused);
    flushSync(() => changeScreen(() => ({ sidebarHidden: !sidebarHidden })));
    if (losesFocus) (sidebarHidden ? hideButton : showButton).current?.focus();
  }
  useCommands([{ name: "Hide or show the sidebar", icon: PanelLeft, shortcut: "sidebar", run: toggleSidebar }]);

  return (
    <div className="shell" data-density={density} data-sidebar-hidden={sidebarHidden || undefined}>
      <aside ref={sidebar} className="sidebar">
        <div className="brand">
          <img src={logo} alt="" width={20} height={20} />
          Laneway
          <IconButton ref={hideButton} icon={PanelLeft} label="Hide the sidebar" onPress={toggleSidebar} />
        </div>
        <Navigation />
      </aside>
      <main className="workspace">
        <IconButton
          className="drawer-button"
          icon={PanelLeft}
          label="Menu"
          data-unread={unread || undefined}
          onPress={drawer.open}
        />
        {sidebarHidden && (
          <IconButton
            ref={showButton}
            className="drawer-button sidebar-button"
            icon={PanelLeft}
            label="Show the sidebar"
            data-unread={unread || undefined}
            onPress={toggleSidebar}
          />
        )}
        <CardChip value={Chip}>
          <Outlet />
        </CardChip>
      </main>
      {drawer.isOpen && (
        <Dialog title="Laneway" shape="drawer" onClose={drawer.close}>
          <Navigation />
        </Dialog>
      )}
      <Keyboard />
    </div>
  );
}
