import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { Button, IconButton } from "@/ui/controls/Button";
import { dismissToast, type Toast, useToasts } from "./toasts";

const shownForMs = 6_000;

export function Toaster() {
  const { toasts } = useToasts();
  const [held, setHeld] = useState(false);
  // The top-layer mark keeps toasts readable and pressable above a modal dialog.
  return createPortal(
    <section
      className="toasts"
      aria-label="Notifications"
      aria-live="polite"
      data-react-aria-top-layer
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
      onClickCapture={() => setHeld(false)}
    >
      {toasts.map((shown) => (
        <ToastView key={shown.id} {...shown} held={held} />
      ))}
    </section>,
    document.body,
  );
}

function ToastView({ id, title, detail, tone, action, held }: Toast & { id: number; held: boolean }) {
  useEffect(() => {
    if (held || tone === "danger") return;
    const timer = setTimeout(() => dismissToast(id), shownForMs);
    return () => clearTimeout(timer);
  }, [id, tone, held]);

  return (
    <div className="toast" data-tone={tone}>
      {tone === "danger" ? <CircleAlert /> : <CircleCheck />}
      <div className="row-text">
        {title}
        {detail && <small>{detail}</small>}
      </div>
      {action && (
        <Button
          onPress={() => {
            dismissToast(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton icon={X} label="Dismiss" onPress={() => dismissToast(id)} />
    </div>
  );
}
