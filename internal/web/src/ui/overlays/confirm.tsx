import { useEffect } from "react";
import { create } from "zustand";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "./Dialog";

interface Question {
  title: string;
  consequence: string;
  label: string;
  action(): Promise<unknown>;
}

const useQuestion = create<{ question?: Question }>(() => ({}));
const close = () => useQuestion.setState({ question: undefined });

/** Asks before doing something that cannot be taken back. */
export function confirmThen(question: Question) {
  useQuestion.setState({ question });
}

export function Confirmation() {
  const { question } = useQuestion();
  useEffect(() => close, []);
  if (!question) return null;
  return (
    <Dialog title={question.title} onClose={close}>
      <Form danger submitLabel={question.label} onSubmit={() => question.action().then(close)} onCancel={close}>
        <p>{question.consequence}</p>
      </Form>
    </Dialog>
  );
}
