import { create } from "zustand";
import { hasCode, isRefusal } from "./problem";

export interface CodePrompt {
  /** Fails if the code is refused, and can then be called with another. */
  submit(code: string): Promise<void>;
  cancel(): void;
}

/** The sign-in that is waiting for a one-time code, if one is. */
export const useCodePrompt = create<{ prompt?: CodePrompt }>(() => ({}));

const aboutTheCode = ["wrong_code", "code_used", "code_unavailable"];
const isFinal = (error: unknown) => isRefusal(error) && !aboutTheCode.some((code) => hasCode(error, code));

/** Asks for one-time codes until `send` succeeds with one, is refused for another reason, or the person gives up. */
export function askForCode<Reply>(send: (code: string) => Promise<Reply>): Promise<Reply> {
  return new Promise<Reply>((resolve, reject) => {
    const cancel = () => reject(new Error("Signing in needs a one-time code. If you have lost yours, ask an admin."));
    const submit = (code: string) =>
      send(code).then(resolve, (error: unknown) => {
        if (!isFinal(error)) throw error;
        reject(error);
      });
    useCodePrompt.setState({ prompt: { submit, cancel } });
  }).finally(() => useCodePrompt.setState({ prompt: undefined }));
}

/** For a request that takes the code itself. Sends it without one, and asks only if the account turns out to have codes. */
export function withCodeIfNeeded<Reply>(send: (code?: string) => Promise<Reply>): Promise<Reply> {
  return send().catch((error: unknown) => {
    if (!hasCode(error, "code_required")) throw error;
    return askForCode(send);
  });
}
