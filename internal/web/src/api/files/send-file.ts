import { baseUrl } from "@/api/base";
import { ApiError } from "@/api/problem";
import { useSession } from "@/api/session";
import type { Attachment } from "@/api/types";

interface Sending {
  path: string;
  file: File;
  idempotencyKey: string;
  signal: AbortSignal;
  onProgress(percent: number): void;
}

/**
 * Sends a file once, with XMLHttpRequest because fetch reports no progress. After the last byte the signal has no
 * effect, since only the reply can tell whether the file was attached.
 */
export function sendFile({ path, file, idempotencyKey, signal, onProgress }: Sending): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    request.open("POST", `${baseUrl}/api/v1${path}`);
    request.responseType = "json";
    request.setRequestHeader("Authorization", `Bearer ${useSession.getState().token}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.setRequestHeader("Idempotency-Key", idempotencyKey);
    request.upload.onprogress = ({ loaded }) => onProgress(Math.floor((100 * loaded) / file.size));
    request.upload.onload = () => signal.removeEventListener("abort", abort);
    request.onloadend = () => {
      const { status, response } = request;
      if (status === 201 && response) resolve(response);
      // A proxy's error page is not a problem document.
      else reject(new ApiError(status < 400 ? 0 : status, response?.code ? response : undefined));
    };
    signal.addEventListener("abort", abort);
    request.send(file);
  });
}
