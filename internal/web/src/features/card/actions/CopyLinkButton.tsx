import { Link2 } from "lucide-react";
import type { Card } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { copyLink } from "./copy-link";

export function CopyLinkButton({ card }: { card: Card }) {
  const run = () => copyLink(card);
  useCommands([{ name: "Copy link", icon: Link2, shortcut: "copyLink", overDialogs: true, run }]);
  return <IconButton icon={Link2} label="Copy link" onPress={run} />;
}
