import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { canEdit } from "@/api/boards";
import { deleteTemplate, templatesQuery } from "@/api/card-templates";
import type { Board, CardTemplate } from "@/api/types";
import { Button, IconButton } from "@/ui/controls/Button";
import { Row } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { TemplateDialog } from "./TemplateDialog";
import "./routines.css";

const remove = (template: CardTemplate) =>
  confirmThen({
    title: "Delete this template?",
    consequence: `Schedules and rules that use “${template.name}” stop. Cards that were made from it stay.`,
    label: "Delete template",
    action: () => deleteTemplate(template),
  });

export function TemplatesTab({ board }: { board: Board }) {
  const query = useQuery(templatesQuery(board.id));
  const [open, setOpen] = useState<CardTemplate | "new">();
  const close = () => setOpen(undefined);
  return (
    <>
      <Loaded query={query}>
        {(templates) =>
          templates.length === 0 ? (
            <p className="faint">No templates yet. A template gives a new card its text, checklist and details.</p>
          ) : (
            <ul className="rows" aria-label="Templates">
              {templates.map((template) => (
                <Row
                  key={template.id}
                  name={template.name}
                  detail={template.title === template.name ? undefined : template.title}
                >
                  {canEdit(board) && (
                    <>
                      <IconButton icon={Pencil} label={`Edit ${template.name}`} onPress={() => setOpen(template)} />
                      <IconButton icon={Trash2} label={`Delete ${template.name}`} onPress={() => remove(template)} />
                    </>
                  )}
                </Row>
              ))}
            </ul>
          )
        }
      </Loaded>
      {canEdit(board) && (
        <Button variant="primary" icon={Plus} onPress={() => setOpen("new")}>
          New template
        </Button>
      )}
      {open && (
        <TemplateDialog board={board} template={open === "new" ? undefined : open} onSaved={close} onClose={close} />
      )}
    </>
  );
}
