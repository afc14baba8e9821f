import { useRouter } from "@tanstack/react-router";
import { createContext, use, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { isBackCaught } from "./use-back-closes";

/** What closing a dialog would lose: unsaved input, the answer to a request, or a secret that is shown only once. */
export type Risk = "input" | "answer" | "secret";

export const RiskContext = createContext<((risk: Risk | undefined) => void) | null>(null);

/** Tells the dialog around this component what closing it would lose. One component in a dialog does so at a time. */
export function useRisk(risk: Risk | undefined) {
  const report = use(RiskContext);
  useLayoutEffect(() => {
    if (!risk) return;
    report?.(risk);
    return () => report?.(undefined);
  }, [report, risk]);
}

/**
 * Intercepts every way of closing a dialog: its own `requestClose`, Back, a link, a reload.
 * While an answer is awaited the dialog stays. With anything else at risk, `question` is put to the person.
 */
export function useLeaveGuard(onClose: () => void) {
  const { history } = useRouter();
  const [risk, setRisk] = useState<Risk>();
  const [asked, setAsked] = useState<{ leave(): void }>();
  if (asked && !risk) setAsked(undefined);

  function request(leave: () => void) {
    if (!risk) leave();
    else if (risk !== "answer") setAsked({ leave });
  }

  const requestNavigation = useEffectEvent((navigate: () => void) =>
    request(() => {
      onClose();
      navigate();
    }),
  );

  useEffect(() => {
    if (!risk) return;
    return history.block({
      // A form that is being submitted may itself lead to another page, or to the sign-on provider.
      enableBeforeUnload: risk !== "answer",
      blockerFn({ action, currentLocation: from, nextLocation: to }) {
        if (action === "REPLACE" || (action === "PUSH" && risk === "answer")) return false;
        if (action === "BACK" && isBackCaught()) return false;
        requestNavigation(() =>
          action === "PUSH"
            ? history.push(to.href, to.state, { ignoreBlocker: true })
            : history.go(to.state.__TSR_index - from.state.__TSR_index, { ignoreBlocker: true }),
        );
        return true;
      },
    });
  }, [history, risk]);

  return {
    risk,
    setRisk,
    requestClose: () => request(onClose),
    question: asked && { leave: asked.leave, stay: () => setAsked(undefined) },
  };
}
