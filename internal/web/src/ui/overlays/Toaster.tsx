import { CircleAlert, CircleCheck, Clock, X } from "lucide-react";
import { useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { Button, IconButton } from "@/ui/controls/Button";
import { dismissToast, type Toast, useToasts } from "./toasts";

const shownForMs = { plain: 6_000, danger: 15_000 };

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

function ToastView({
  id,
  title,
  detail,
  tone,
  ongoing,
  action,
  otherAction,
  held,
}: Toast & { id: number; held: boolean }) {
  // A failure must not come and go while nobody is looking, so its timer starts with the user's next input.
  const [noticed, setNoticed] = useState(tone !== "danger");
  useEffect(() => {
    if (noticed) return;
    const listening = new AbortController();
    for (const type of ["pointermove", "pointerdown", "keydown"])
      addEventListener(type, () => setNoticed(true), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [noticed]);

  useEffect(() => {
    if (held || ongoing || !noticed) return;
    const timer = setTimeout(() => dismissToast(id), shownForMs[tone ?? "plain"]);
    return () => clearTimeout(timer);
  }, [id, tone, ongoing, held, noticed]);

  return (
    <div className="toast" data-tone={tone}>
      {tone === "danger" ? <CircleAlert /> : ongoing ? <Clock /> : <CircleCheck />}
      <div className="row-text">
        {title}
        {detail && <small>{detail}</small>}
      </div>
      {[otherAction, action]
        .filter((offered) => offered !== undefined)
        .map(({ label, run }) => (
          <Button
            key={label}
            onPress={() => {
              dismissToast(id);
              run();
            }}
          >
            {label}
          </Button>
        ))}
      <IconButton icon={X} label="Dismiss" onPress={() => dismissToast(id)} />
    </div>
  );
}
