import { useNavigate } from "@tanstack/react-router";
import { createBoard } from "@/api/boards";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "@/ui/overlays/Dialog";

export function NewBoardDialog({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();

  async function create(name: string) {
    const board = await createBoard(name.trim());
    await navigate({ to: "/boards/$boardId", params: { boardId: board.id } });
  }

  return (
    <Dialog title="New board" onClose={onClose}>
      <Form submitLabel="Create board" onSubmit={(field) => create(field("name"))} onCancel={onClose}>
        <Field
          label="Name"
          name="name"
          hint="It starts with To do, Doing and Done, which you can change."
          autoComplete="off"
          required
          autoFocus
        />
      </Form>
    </Dialog>
  );
}
