import type { ComponentType } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { Board } from "@/api/types";
import { RulesTab } from "@/features/automation/RulesTab";
import { Conditions } from "@/features/filters/Conditions";
import { SchedulesTab } from "@/features/routines/SchedulesTab";
import { TemplatesTab } from "@/features/routines/TemplatesTab";
import { Dialog } from "@/ui/overlays/Dialog";
import { useOpenBoard } from "./board-context";
import "@/ui/layout/tabs.css";

function Rules({ board }: { board: Board }) {
  return <RulesTab board={board} FilterControls={Conditions} onOpenCard={useOpenBoard().openCard} />;
}

const tabs: [name: string, content: ComponentType<{ board: Board }>][] = [
  ["Rules", Rules],
  ["Recurring", SchedulesTab],
  ["Templates", TemplatesTab],
];

/** What a board does by itself. */
export function AutomationPanel({ board, onClose }: { board: Board; onClose(): void }) {
  return (
    <Dialog title="Automation" shape="panel" onClose={onClose}>
      <Tabs className="tabs">
        <TabList aria-label="Automation">
          {tabs.map(([name]) => (
            <Tab key={name} id={name}>
              {name}
            </Tab>
          ))}
        </TabList>
        {tabs.map(([name, Content]) => (
          <TabPanel key={name} id={name}>
            <Content board={board} />
          </TabPanel>
        ))}
      </Tabs>
    </Dialog>
  );
}
