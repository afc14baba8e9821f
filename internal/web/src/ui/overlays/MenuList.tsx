import { Check } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import {
  Header,
  Menu,
  MenuItem,
  MenuSection,
  Popover,
  type PopoverProps,
  Separator,
  Text,
} from "react-aria-components";
import { KeyHint } from "@/ui/keyboard/KeyHint";
import { type ItemProps, MenuParts, type SectionProps } from "./menu-parts";

type ListProps = Omit<ComponentProps<typeof Menu>, "children">;

const parts = { Item, Section, Separator };

export function MenuList(props: ListProps & { children: ReactNode }) {
  return (
    <MenuParts value={parts}>
      <Menu {...props} className="menu" />
    </MenuParts>
  );
}

interface Props extends Pick<PopoverProps, "placement" | "triggerRef"> {
  list: ListProps;
  note?: string;
  onClose(): void;
  children: ReactNode;
}

export function MenuPopover({ list, note, onClose, children, ...place }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  return (
    <Popover
      {...place}
      className="popover"
      offset={4}
      scrollRef={scroller}
      aria-labelledby={list["aria-labelledby"]}
      isOpen
      onOpenChange={onClose}
    >
      <MenuList {...list} ref={scroller}>
        {children}
      </MenuList>
      {note && <p className="menu-note">{note}</p>}
    </Popover>
  );
}

function Item({ icon: Icon, mark, shortcut, detail, children, ...props }: ItemProps) {
  return (
    <MenuItem {...props} className="menu-item" textValue={children}>
      {({ isSelected }) => (
        <>
          {Icon ? <Icon /> : mark}
          {detail ? (
            <span>
              <Text slot="label">{children}</Text>
              <Text slot="description">{detail}</Text>
            </span>
          ) : (
            <span className="truncate">{children}</span>
          )}
          {shortcut && <KeyHint shortcut={shortcut} />}
          {isSelected && <Check />}
        </>
      )}
    </MenuItem>
  );
}

function Section({ label, selected, children }: SectionProps) {
  return (
    <MenuSection selectionMode="single" selectedKeys={[selected]}>
      <Header>{label}</Header>
      {children}
    </MenuSection>
  );
}
