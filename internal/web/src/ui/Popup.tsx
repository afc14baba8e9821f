import type { ReactNode } from "react";
import { Dialog, DialogTrigger, Popover } from "react-aria-components";
import "./picker.css";

export interface PopupProps {
  /** The Button or IconButton that opens it. */
  trigger: ReactNode;
  label: string;
}

/** A small dialog that hangs from its button. What is in it starts afresh each time it opens. */
export function Popup({ trigger, label, children }: PopupProps & { children(close: () => void): ReactNode }) {
  return (
    <DialogTrigger>
      {trigger}
      <Popover className="popover popup" placement="bottom start" offset={4}>
        <Dialog aria-label={label}>{({ close }) => children(close)}</Dialog>
      </Popover>
    </DialogTrigger>
  );
}
