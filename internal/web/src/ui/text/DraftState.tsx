export const DraftState = ({ awaitsUploads }: { awaitsUploads: boolean }) => (
  <small className="faint">{awaitsUploads ? "Waiting for the upload…" : "Draft kept in this browser"}</small>
);
