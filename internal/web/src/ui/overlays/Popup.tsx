import { type ReactNode, use } from "react";
import { DialogTrigger, OverlayTriggerStateContext, Popover } from "react-aria-components";
import { RiskContext } from "./leave-guard";
import "@/ui/controls/picker.css";

export interface PopupProps {
  /** The Button or IconButton that opens it. */
  trigger: ReactNode;
  label: string;
}

interface ContentProps {
  children(close: () => void): ReactNode;
}

/** A small dialog that hangs from its button. What is in it starts afresh each time it opens. */
export function Popup({ trigger, label, children }: PopupProps & ContentProps) {
  return (
    <DialogTrigger>
      {trigger}
      <Popover className="popover popup" placement="bottom start" offset={4} aria-label={label}>
        {/* It closes apart from the dialog under it, so what is typed in it keeps a draft or saves itself. */}
        <RiskContext value={null}>
          <Content>{children}</Content>
        </RiskContext>
      </Popover>
    </DialogTrigger>
  );
}

function Content({ children }: ContentProps) {
  const popup = use(OverlayTriggerStateContext);
  return children(() => popup?.close());
}
