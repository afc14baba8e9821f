import { ChevronLeft, ChevronRight, Download, ExternalLink } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { IconButton } from "@/ui/controls/Button";
import { Dialog } from "@/ui/overlays/Dialog";
import { contentUrl, downloadUrl } from "./addresses";
import type { AttachedFile } from "./files";
import { formatSize } from "./format-size";

interface Props {
  images: AttachedFile[];
  image: AttachedFile;
  onShow(id: number): void;
  onClose(): void;
}

const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const leastSwipe = 60;

export function Viewer({ images, image, onShow, onClose }: Props) {
  const index = images.indexOf(image);
  const swipeStart = useRef<number>(undefined);

  function step(by: number) {
    const next = images.at((index + by) % images.length);
    if (next && next !== image) onShow(next.id);
  }

  const onKeyDown = useEffectEvent(
    ({ key, altKey, metaKey }: KeyboardEvent) => altKey || metaKey || step(steps[key] ?? 0),
  );
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);

  return (
    <Dialog title={image.name} shape="full" onClose={onClose}>
      <div
        className="viewer-stage"
        onTouchStart={({ touches }) => {
          // Two fingers zoom, and then one pans.
          swipeStart.current = touches.length === 1 && visualViewport?.scale === 1 ? touches[0]?.clientX : undefined;
        }}
        onTouchEnd={({ changedTouches }) => {
          const travel = (swipeStart.current ?? Number.NaN) - (changedTouches[0]?.clientX ?? Number.NaN);
          if (Math.abs(travel) > leastSwipe) step(Math.sign(travel));
        }}
      >
        <img key={image.id} src={contentUrl(image.id)} alt={image.name} draggable={false} />
      </div>
      <div className="viewer-bar">
        {images.length > 1 && (
          <>
            <IconButton icon={ChevronLeft} label="Previous image" onPress={() => step(-1)} />
            <span role="status">
              {index + 1} of {images.length}
            </span>
            <IconButton icon={ChevronRight} label="Next image" onPress={() => step(1)} />
          </>
        )}
        <small className="faint wide-only">
          {image.width} × {image.height} · {formatSize(image.size)}
        </small>
        <a className="button" href={contentUrl(image.id)} target="_blank" rel="noreferrer">
          <ExternalLink /> Full size
        </a>
        <a className="button" href={downloadUrl(image.id)} download>
          <Download /> Download
        </a>
      </div>
    </Dialog>
  );
}
