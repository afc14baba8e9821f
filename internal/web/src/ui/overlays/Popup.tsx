import { type ReactNode, useRef } from "react";
import { useOverlayTrigger } from "react-aria/useOverlayTrigger";
import { ButtonContext } from "react-aria-components";
import { useOverlayTriggerState } from "react-stately/useOverlayTriggerState";
import { NotFetchedDialog } from "@/ui/layout/on-demand";
import { preloaded } from "@/ui/layout/preloaded";
import { RiskContext } from "./leave-guard";
import "@/ui/controls/picker.css";

const PopupPopover = preloaded(async () => (await import("./PopupPopover")).PopupPopover, NotFetchedDialog);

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
  const ref = useRef<HTMLButtonElement>(null);
  const state = useOverlayTriggerState({});
  const { triggerProps, overlayProps } = useOverlayTrigger({ type: "dialog" }, state, ref);
  return (
    <>
      <ButtonContext value={{ ...triggerProps, ref }}>{trigger}</ButtonContext>
      {state.isOpen && (
        <PopupPopover {...overlayProps} aria-label={label} triggerRef={ref} onClose={state.close}>
          {/* It closes apart from the dialog under it, so what is typed in it keeps a draft or saves itself. */}
          <RiskContext value={null}>
            <Content close={state.close}>{children}</Content>
          </RiskContext>
        </PopupPopover>
      )}
    </>
  );
}

function Content({ close, children }: ContentProps & { close(): void }) {
  return children(close);
}
