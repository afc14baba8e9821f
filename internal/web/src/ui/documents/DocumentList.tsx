import type { UseQueryResult } from "@tanstack/react-query";
import { type LucideIcon, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { useCommands } from "@/ui/keyboard/commands";
import { Row, RowSection } from "@/ui/layout/Page";
import { useRowKeys } from "@/ui/layout/PagedRows";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { ArchivedActions } from "./ArchivedActions";
import { lastSaved, type Saved } from "./DocumentBar";
import "./documents.css";

interface Props<Document> {
  query: UseQueryResult<Document[]>;
  icon: LucideIcon;
  /** `purpose` says what one is good for, while there are none. */
  words: { noun: string; plural: string; purpose: string };
  /** A link with the class row-link. */
  link(document: Document): ReactNode;
  /** Each is absent for someone who may not do it. */
  onCreate?(title: string): Promise<unknown>;
  onRestore?(document: Document): Promise<unknown>;
  onDelete?(document: Document): Promise<unknown>;
}

/** A board's notes, or its canvases. */
export function DocumentList<Document extends Saved>(props: Props<Document>) {
  const { query, icon: Icon, words, link, onCreate, onRestore, onDelete } = props;
  const [creating, setCreating] = useState(false);
  const name = `New ${words.noun}`;
  useRowKeys();
  useCommands(onCreate ? [{ name, icon: Plus, run: () => setCreating(true) }] : []);

  const create = onCreate && (
    <Button variant="primary" icon={Plus} onPress={() => setCreating(true)}>
      {name}
    </Button>
  );

  const section = (title: string, documents: Document[]) =>
    documents.length > 0 && (
      <RowSection title={title}>
        {documents.map((document) => (
          <Row key={document.id} mark={<Icon className="faint" />} name={link(document)} detail={lastSaved(document)}>
            {document.archived_at && onRestore && (
              <ArchivedActions
                noun={words.noun}
                name={document.title}
                contents="with all its versions"
                onRestore={() => onRestore(document)}
                onDelete={onDelete && (() => onDelete(document))}
              />
            )}
          </Row>
        ))}
      </RowSection>
    );

  return (
    <div className="page-body document-list">
      <Loaded query={query}>
        {(documents) =>
          documents.length === 0 ? (
            <EmptyState icon={Icon} title={`No ${words.plural.toLowerCase()} yet`} actions={create}>
              {words.purpose}
            </EmptyState>
          ) : (
            <>
              {create && <div className="actions">{create}</div>}
              {section(
                words.plural,
                documents.filter(({ archived_at }) => !archived_at),
              )}
              {section(
                "Archived",
                documents.filter(({ archived_at }) => archived_at),
              )}
            </>
          )
        }
      </Loaded>
      {creating && onCreate && (
        <Dialog title={name} onClose={() => setCreating(false)}>
          <Form
            submitLabel={`Create ${words.noun}`}
            onSubmit={(field) => onCreate(field("title").trim())}
            onCancel={() => setCreating(false)}
          >
            <Field label="Title" name="title" required maxLength={200} autoComplete="off" autoFocus />
          </Form>
        </Dialog>
      )}
    </div>
  );
}
