import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { IconButton } from "@/ui/controls/Button";

interface Props {
  title: ReactNode;
  shape?: "box" | "wide" | "panel" | "drawer";
  /** A stray click beside it does not close it. */
  sticky?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, shape = "box", sticky, onClose, children }: Props) {
  return (
    <ModalOverlay className="scrim" data-shape={shape} isOpen isDismissable={!sticky} onOpenChange={onClose}>
      <Modal className="modal">
        <AriaDialog className="dialog">
          <div className="dialog-header">
            <Heading slot="title" className="truncate">
              {title}
            </Heading>
            <IconButton icon={X} label="Close" onPress={onClose} />
          </div>
          <div className="dialog-body">{children}</div>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}
