import { createTemplate } from "@/api/card-templates";
import type { CardDetail } from "@/api/types";
import { priorities } from "@/ui/display/Priority";
import { attempt, toast } from "@/ui/overlays/toasts";

const longestName = 200;
const tickedTask = /^([ \t]*(?:[-*+]|\d+[.)]) +)\[x\]/gim;

export function saveAsTemplate(card: CardDetail) {
  const { title, priority, estimate, label_ids, assignee_ids, fields } = card;
  attempt("The template was not saved", async () => {
    await createTemplate(card.board_id, {
      ...{ title, estimate, label_ids, assignee_ids, fields },
      name: [...title].slice(0, longestName).join(""),
      description: card.description.replace(tickedTask, "$1[ ]"),
      priority: priorities.find(({ value }) => value === priority)?.value,
    });
    toast({
      title: "Saved as a template",
      detail: "Change it, or have it recur, under Automation in the board’s menu.",
    });
  });
}
