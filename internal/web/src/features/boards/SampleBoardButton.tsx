import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Sparkles } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import { inLocalZone } from "@/api/time-zones";
import { Button } from "@/ui/controls/Button";
import { attempt } from "@/ui/overlays/toasts";

export function SampleBoardButton({ variant }: { variant: "primary" | "ghost" }) {
  const navigate = useNavigate();
  const { mutateAsync: create, isPending } = useMutation({
    async mutationFn() {
      const { id } = await inLocalZone((time_zone) =>
        unwrap(api.POST("/api/v1/boards/sample", { body: { time_zone } })),
      );
      void refresh(keys.mine);
      await navigate({ to: "/boards/$boardId", params: { boardId: id } });
    },
  });
  return (
    <Button
      variant={variant}
      icon={Sparkles}
      busy={isPending}
      onPress={() => !isPending && attempt("The sample board was not created", () => create())}
    >
      {isPending ? "Creating the sample…" : "Try a sample board"}
    </Button>
  );
}
