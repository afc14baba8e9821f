import { hasFilters } from "@/api/cache/view";
import { filtersOf } from "@/api/filter";
import type { Column, ViewSpec } from "@/api/types";
import { Form } from "@/ui/controls/Form";
import { counted } from "@/ui/display/format";
import { Dialog } from "@/ui/overlays/Dialog";
import { archiveAll } from "./archive-all";

interface Props {
  column: Column;
  spec: ViewSpec;
  count: number;
  /** The count without the filters. */
  total: number;
  onClose(): void;
}

export function ArchiveAllDialog({ column, spec, count, total, onClose }: Props) {
  return (
    <Dialog title={`Archive the cards of ${column.name}?`} onClose={onClose}>
      <Form
        submitLabel={`Archive ${counted(count, "card")}`}
        onSubmit={() => archiveAll(column, filtersOf(spec)).then(onClose)}
        onCancel={onClose}
      >
        {hasFilters(spec) && (
          <p>
            Only the cards that match your filters are archived. The column keeps{" "}
            {Number.isFinite(count) ? counted(total - count, "card") : "those"} that they hide.
          </p>
        )}
        <p>They go to the board’s archive, for everyone. You can undo this.</p>
      </Form>
    </Dialog>
  );
}
