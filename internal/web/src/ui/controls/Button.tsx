import type { LucideIcon } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";

interface Props extends Omit<ButtonProps, "className" | "children" | "isPending"> {
  /** Dims the button without taking its focus away. The handler itself ignores a second press. */
  busy?: boolean;
  variant?: "primary" | "secondary" | "ghost" | "danger";
  icon?: LucideIcon;
  className?: string;
  ref?: Ref<HTMLButtonElement>;
  children: ReactNode;
}

export function Button({ variant = "secondary", icon: Icon, busy, className = "", children, ...props }: Props) {
  return (
    <AriaButton {...props} className={`button ${className}`} data-variant={variant} aria-disabled={busy || undefined}>
      {Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

interface IconButtonProps extends Omit<Props, "variant" | "busy" | "children"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = "", ...props }: IconButtonProps) {
  return (
    <AriaButton {...props} className={`button icon-button ${className}`} aria-label={label}>
      <Icon>
        <title>{label}</title>
      </Icon>
    </AriaButton>
  );
}
