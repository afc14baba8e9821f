import { createPortal } from "react-dom";
import { isFor, useUploads } from "@/api/files/upload-store";
import { UploadRow } from "@/ui/files/UploadRow";
import "./upload-tray.css";

/** The uploads whose card or note is not open. */
export function UploadTray() {
  const { uploads, onScreen } = useUploads();
  const unseen = uploads.filter((upload) => !onScreen.some((owner) => isFor(upload, owner)));
  if (unseen.length === 0) return null;
  // The top-layer mark keeps it readable and pressable above another card's dialog.
  return createPortal(
    <section className="upload-tray" aria-label="Uploads" data-react-aria-top-layer>
      <ul className="rows">
        {unseen.map((upload) => (
          <UploadRow key={upload.address} upload={upload} destination={upload.owner.name} />
        ))}
      </ul>
    </section>,
    document.body,
  );
}
