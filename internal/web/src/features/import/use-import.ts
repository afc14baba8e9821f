import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useId, useRef, useState } from "react";
import type { ImportProgress, ImportReport } from "@/api/types";
import type { Choices } from "./choices";
import { importBoard, previewImport, type Upload } from "./import-board";

/** The preview follows the choices. Each one sends the file again, so nothing else refetches it. */
export function usePreview(upload: Upload, choices: Choices) {
  return useQuery({
    queryKey: ["import-preview", useId(), choices],
    queryFn: ({ signal }) => previewImport(upload, choices, signal),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
}

/** Stopping, or leaving the screen, aborts the request. A new board is rolled back, and an update ends where it is. */
export function useImport(upload: Upload, onImported: (report: ImportReport) => void) {
  const [progress, setProgress] = useState<ImportProgress>();
  const running = useRef<AbortController>(null);
  const { mutate, reset, isPending, error } = useMutation({
    mutationFn(choices: Choices) {
      running.current = new AbortController();
      setProgress(undefined);
      return importBoard(upload, choices, { signal: running.current.signal, onProgress: setProgress });
    },
  });
  useEffect(() => () => running.current?.abort(), []);

  return {
    isPending,
    error,
    progress,
    start: (choices: Choices) => mutate(choices, { onSuccess: onImported }),
    stop() {
      reset();
      running.current?.abort();
    },
  };
}
