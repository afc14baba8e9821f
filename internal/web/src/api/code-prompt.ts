import { create } from "zustand";

export interface CodePrompt {
  /** Fails if the code is refused, and can then be called with another. */
  submit(code: string): Promise<void>;
  cancel(): void;
}

/** The sign-in that is waiting for a one-time code, if one is. */
export const useCodePrompt = create<{ prompt?: CodePrompt }>(() => ({}));

/** Asks for one-time codes until `send` succeeds with one, or the person gives up. */
export function askForCode<Reply>(send: (code: string) => Promise<Reply>): Promise<Reply> {
  return new Promise<Reply>((resolve, reject) => {
    const cancel = () => reject(new Error("Signing in needs a one-time code. If you have lost yours, ask an admin."));
    useCodePrompt.setState({ prompt: { submit: (code) => send(code).then(resolve), cancel } });
  }).finally(() => useCodePrompt.setState({ prompt: undefined }));
}
