import { useMutation } from "@tanstack/react-query";
import type { OpenBoard } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { attempt } from "@/ui/overlays/toasts";
import { joinBoard } from "./open-boards";

interface Props {
  board: OpenBoard;
  variant?: "primary";
  onJoined?(): unknown;
}

export function JoinButton({ board, variant, onJoined }: Props) {
  const { mutateAsync: join, isPending } = useMutation({ mutationFn: () => joinBoard(board.id).then(onJoined) });
  return (
    <Button
      variant={variant}
      busy={isPending}
      onPress={() => !isPending && attempt(`You have not joined ${board.name}`, () => join())}
    >
      Join as {board.join_role}
    </Button>
  );
}
