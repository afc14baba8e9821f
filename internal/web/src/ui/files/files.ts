import { createContext } from "react";

export interface AttachedFile {
  id: number;
  name: string;
  size: number;
  /** Only an image that may be shown has a size in pixels. */
  width: number | null;
  height: number | null;
  is_cover: boolean;
  /** It waits for its comment to be posted. */
  draft: boolean;
  comment_id: number | null;
  created_by: number | null;
  created_by_name: string;
  created_at: string;
}

export interface Upload {
  /** What stands for the file in a text until it has an id. */
  address: string;
  name: string;
  size: number;
  forComment: boolean;
  percent: number;
  failure?: { message: string; retryable: boolean };
  retry(): void;
  cancel(): void;
}

/** A card's or a note's files. */
export interface Files {
  /** Absent while it loads. */
  list?: AttachedFile[];
  uploads: Upload[];
  upload(file: File, forComment?: boolean): Upload;
  /** The file is null if the upload was cancelled. `rewrite` puts the outcome in Markdown. */
  onUploadEnd(
    listener: (address: string, file: AttachedFile | null, rewrite: (text: string) => string) => void,
  ): () => void;
  outcomeOf(address: string): AttachedFile | null | undefined;
  /** The query for a file that is not in the list. */
  lookUp(id: number): { queryKey: readonly unknown[]; queryFn(): Promise<AttachedFile | null> };
  rename(id: number, name: string): Promise<void>;
  remove(id: number): Promise<void>;
  restore(id: number): Promise<void>;
  setCover(id: number): Promise<void>;
  removeCover(): Promise<void>;
}

/** What a FileArea gives the texts and lists in it. `view` opens an image of the list in the viewer. */
export const FilesContext = createContext<(Files & { view(id: number): void }) | null>(null);

export const isImage = (file: AttachedFile) => file.width !== null;
