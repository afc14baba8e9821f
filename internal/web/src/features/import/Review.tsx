import { useState } from "react";
import { isRefusal } from "@/api/problem";
import { useUser } from "@/api/session";
import type { Board, ImportPreview, ImportProgress, ImportReport } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { counted, formatCount } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { ProgressBar } from "@/ui/display/ProgressBar";
import { Skeleton } from "@/ui/layout/states";
import { useRisk } from "@/ui/overlays/leave-guard";
import { type Choices, formatNames, withRole } from "./choices";
import { FieldRoles } from "./FieldRoles";
import { NewColumns } from "./NewColumns";
import { People } from "./People";
import { countsOf } from "./Report";
import { Settings } from "./Settings";
import { Update } from "./Update";
import { useImport, usePreview } from "./use-import";
import { Warnings } from "./Warnings";

interface Props {
  file: File;
  first: Choices;
  /** The board to update, in place of making one. */
  into?: Board;
  onBack(): void;
  onImported(report: ImportReport): void;
}

export function Review({ file, first, into, onBack, onImported }: Props) {
  const me = useUser();
  const [choices, setChoices] = useState(first);
  const [typedName, setName] = useState<string>();
  const query = usePreview({ file, boardId: into?.id }, choices);
  const upload = useImport({ file, boardId: into?.id }, onImported);
  useRisk(upload.isPending || choices !== first || typedName !== undefined ? "input" : undefined);

  const preview = query.data;
  const name = into ? undefined : (typedName ?? (preview?.name || file.name.replace(/\.\w+$/, "").slice(0, 200)));
  const obstacle = query.error?.message ?? preview?.obstacle;
  const ready = preview && !obstacle && !query.isFetching;
  // A new board's follow the choices that can mend them. An update's may be a reason to stop, so they come sooner.
  const warnings = preview && <Warnings title="What will not come in as it is" warnings={preview.warnings} />;
  // Kinds and people go by names, which another board or encoding can change.
  const reread = (change: Choices) => setChoices({ ...choices, kinds: undefined, people: undefined, ...change });

  return (
    <>
      <div className="import-review" inert={upload.isPending} aria-busy={query.isFetching}>
        <Settings
          name={name}
          onRename={setName}
          choices={choices}
          preview={preview}
          onChange={(change) => setChoices({ ...choices, ...change })}
          onSourceBoard={(source_board) => reread({ source_board, fields: undefined, date_order: undefined })}
          onEncoding={(encoding) => reread({ encoding, fields: undefined })}
        />
        {query.isPending && <Skeleton />}
        {preview?.update && <Update update={preview.update} />}
        {into && warnings}
        {preview && preview.new_columns.length > 0 && (
          <NewColumns
            columns={preview.new_columns}
            chosen={choices.kinds}
            onChoose={(column, kind) => setChoices({ ...choices, kinds: { ...choices.kinds, [column]: kind } })}
          />
        )}
        {preview && preview.people.length > 0 && (
          <People
            people={preview.people}
            known={into?.members ?? [me]}
            chosen={choices.people}
            onChoose={(people) => setChoices({ ...choices, people })}
          />
        )}
        {preview && preview.fields.length > 0 && (
          <FieldRoles
            fields={preview.fields}
            chosen={choices.fields}
            onChoose={(field, role) => setChoices(withRole(choices, field, role))}
          />
        )}
        {!into && warnings}
      </div>
      <div className="import-footer">
        {obstacle && (
          <Notice tone={preview ? "warning" : "danger"}>
            {obstacle}
            {query.error && !isRefusal(query.error) && <Button onPress={() => query.refetch()}>Retry</Button>}
          </Notice>
        )}
        {upload.error && <Notice tone="danger">{upload.error.message}</Notice>}
        <div className="import-status" role="status">
          {upload.isPending ? <Progress progress={upload.progress} /> : describe(preview, query.isFetching)}
        </div>
        <div className="actions">
          <Button onPress={upload.isPending ? upload.stop : onBack}>{upload.isPending ? "Stop" : "Back"}</Button>
          <Button
            variant="primary"
            busy={!ready || upload.isPending}
            onPress={() => ready && !upload.isPending && upload.start({ ...choices, name })}
          >
            {into ? "Update board" : "Import board"}
          </Button>
        </div>
      </div>
    </>
  );
}

function describe(preview: ImportPreview | undefined, reading: boolean): string {
  if (reading) return "Reading the file…";
  if (!preview || preview.obstacle) return "";
  const counts = [...countsOf(preview), { noun: "warning", count: preview.warnings.length }].filter(
    ({ count }) => count > 0,
  );
  return `${formatNames[preview.format]}: ${counts.map(({ count, noun }) => counted(count, noun)).join(", ")}`;
}

function Progress({ progress }: { progress: ImportProgress | undefined }) {
  const [done, total, noun] = progress?.files_total
    ? [progress.files_done ?? 0, progress.files_total, "file"]
    : [progress?.done ?? 0, progress?.total ?? 1, "card"];
  const stage = done < total ? `${formatCount(done)} of ${counted(total, noun)}` : "Finishing…";
  return (
    <>
      <ProgressBar percent={done < total ? Math.floor((100 * done) / total) : 100} />
      {progress ? stage : "Sending the file…"}
    </>
  );
}
