import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { pullRequestsQuery } from "@/features/card/relations/pull-requests";
import { IconButton } from "@/ui/controls/Button";
import { copyOrShow } from "./copy-link";

export function CopyBranchButton({ cardId }: { cardId: number }) {
  const name = useQuery(pullRequestsQuery(cardId)).data?.branch_name;
  const copy = () => name && copyOrShow(name, "branch name", `Copied the branch name ${name}`);
  return <IconButton icon={GitBranch} label="Copy branch name" isDisabled={!name} onPress={copy} />;
}
