import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button, IconButton } from "@/ui/controls/Button";
import { RiskContext, useLeaveGuard } from "./leave-guard";
import { useBackCloses } from "./use-back-closes";
import { useFocusAfterClosing } from "./use-focus-after-closing";

interface Props {
  title: ReactNode;
  shape?: "box" | "small" | "wide" | "full" | "panel" | "drawer";
  /** Buttons beside the one that closes. */
  actions?: ReactNode;
  /** A stray click beside it does not close it, even when nothing would be lost. */
  sticky?: boolean;
  /** Without it, only what is inside can end the dialog. */
  onClose?(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. It asks before closing on something that `useRisk` reported. */
export function Dialog({ title, shape = "box", actions, sticky, onClose, children }: Props) {
  const { risk, setRisk, requestClose, question } = useLeaveGuard(() => onClose?.());
  // The drawer has a history entry of its own.
  useBackCloses(onClose && shape !== "drawer" ? requestClose : undefined);
  useFocusAfterClosing();
  // The first click of a double click may have opened this dialog, or made it smaller.
  const isSecondClick = useRef(false);
  const wasClicked = useRef(false);
  return (
    <ModalOverlay
      className="scrim"
      data-shape={shape}
      isOpen
      isDismissable={Boolean(onClose)}
      isKeyboardDismissDisabled={!onClose}
      shouldCloseOnInteractOutside={() => !sticky && !risk && !isSecondClick.current}
      onOpenChange={requestClose}
      onClickCapture={(event) => {
        wasClicked.current ||= event.detail === 1;
        if (event.detail < 2 || wasClicked.current) return;
        // The rest of the double click that opened it must not press whatever has come under the pointer.
        event.preventDefault();
        event.stopPropagation();
      }}
      onMouseDown={(event) => {
        isSecondClick.current = event.detail > 1;
        // A click beside the dialog leaves the focus, and so the caret, where it is.
        if (event.target === event.currentTarget) event.preventDefault();
      }}
    >
      <Modal className="modal">
        <AriaDialog className="dialog">
          <div className="dialog-header">
            <Heading slot="title" className="truncate">
              {title}
            </Heading>
            {actions}
            {onClose && <IconButton icon={X} label="Close" onPress={requestClose} />}
          </div>
          <div className="dialog-body">
            <RiskContext value={setRisk}>{children}</RiskContext>
          </div>
        </AriaDialog>
        {question && <LeaveQuestion {...question} words={questions[risk === "secret" ? risk : "input"]} />}
      </Modal>
    </ModalOverlay>
  );
}

const questions = {
  input: { title: "Discard your changes?", detail: "They are not saved yet.", stay: "Keep editing", leave: "Discard" },
  secret: { title: "Close without copying?", detail: "It is not shown again.", stay: "Go back", leave: "Close anyway" },
};

function LeaveQuestion({ words, stay, leave }: { words: typeof questions.input; stay(): void; leave(): void }) {
  return (
    <Dialog title={words.title} shape="small" onClose={stay}>
      <p>{words.detail}</p>
      <div className="actions">
        <Button autoFocus onPress={stay}>
          {words.stay}
        </Button>
        <Button variant="danger" onPress={leave}>
          {words.leave}
        </Button>
      </div>
    </Dialog>
  );
}
