import { CircleAlert, Upload as UploadIcon, X } from "lucide-react";
import { Button, IconButton } from "@/ui/controls/Button";
import { ProgressBar } from "@/ui/display/ProgressBar";
import { keepFocusInside } from "@/ui/overlays/keep-focus-inside";
import type { Upload } from "./files";
import { formatSize } from "./format-size";
import "./files.css";

/** An upload's progress or failure. `destination` names its card or note, where that is not on screen. */
export function UploadRow({ upload, destination }: { upload: Upload; destination?: string }) {
  const { name, size, percent, failure, retry, cancel } = upload;
  return (
    <li className="row file-row" data-failed={failure && ""}>
      <span className="file-mark">{failure ? <CircleAlert /> : <UploadIcon />}</span>
      <div className="row-text">
        <span className="upload-name">
          <span className="truncate">{name}</span>{" "}
          {destination && <span className="faint truncate">to {destination}</span>}
        </span>
        {failure ? (
          <small role="alert">Not uploaded. {failure.message}</small>
        ) : (
          <small className="upload-progress">
            <ProgressBar percent={percent} /> {formatSize(size)}
          </small>
        )}
      </div>
      {failure?.retryable && (
        <Button aria-label={`Retry ${name}`} onPress={keepFocusInside(retry)}>
          Retry
        </Button>
      )}
      <IconButton icon={X} label={`${failure ? "Dismiss" : "Cancel"} ${name}`} onPress={keepFocusInside(cancel)} />
    </li>
  );
}
