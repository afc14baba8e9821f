import { Popover, type PopoverProps } from "react-aria-components";

export function PopupPopover({ onClose, ...props }: PopoverProps & { onClose(): void }) {
  return (
    <Popover {...props} className="popover popup" placement="bottom start" offset={4} isOpen onOpenChange={onClose} />
  );
}
