import { Users } from "lucide-react";
import { Suspense, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";
import type { MembersProps } from "./MembersDialog";
import "./members.css";

const MembersDialog = onDemand(async () => (await import("./MembersDialog")).MembersDialog, NotFetchedDialog);

const facesShown = 3;

export function MembersButton({ board, ...parts }: MembersProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="ghost"
        icon={Users}
        className="members-button"
        aria-label="Members"
        onPress={() => setOpen(true)}
      >
        <span className="faces wide-only">
          {board.members.slice(0, facesShown).map(({ id, name }) => (
            <Avatar key={id} id={id} name={name} />
          ))}
        </span>
        <span className="wide-only">Members</span>
      </Button>
      {open && (
        <Suspense>
          <MembersDialog board={board} {...parts} onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </>
  );
}
