import { useState } from "react";
import { thumbnailUrl } from "./addresses";

/** An image's thumbnail, as decoration. An image that has none leaves an empty box, and not the browser's broken icon. */
export function Thumbnail({ id, className }: { id: number; className?: string }) {
  const [missingId, setMissingId] = useState<number>();
  if (missingId === id) return <span className={className} />;
  return (
    <img
      className={className}
      src={thumbnailUrl(id)}
      alt=""
      loading="lazy"
      draggable={false}
      onError={() => setMissingId(id)}
    />
  );
}
