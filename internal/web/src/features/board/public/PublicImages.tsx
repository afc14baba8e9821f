import { skipToken, useQuery } from "@tanstack/react-query";
import { FileX, ImageOff, Paperclip } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Visit } from "@/api/public/visit";
import { idIn } from "@/ui/files/addresses";
import type { FileMention } from "@/ui/files/EmbeddedFile";
import { FileChip } from "@/ui/files/FileChip";

/** A cover, which is fetched once it is scrolled to. */
export function PublicCover({ visit, id }: { visit: Visit; id: number }) {
  const box = useRef<HTMLSpanElement>(null);
  const [wasSeen, setWasSeen] = useState(false);
  useEffect(() => {
    if (!box.current) return;
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && setWasSeen(true));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  const { data, isError } = useQuery({
    queryKey: ["public cover", id],
    queryFn: wasSeen ? ({ signal }) => visit.image(id, signal) : skipToken,
  });
  if (isError) return null;
  if (!data) return <span ref={box} className="card-face-cover" />;
  return <img className="card-face-cover" src={data} alt="" draggable={false} />;
}

/** A file that a description mentions. Only images are public. `rev` is when the card last may have changed. */
export function PublicFile({ visit, rev, address, label, asImage }: FileMention & { visit: Visit; rev: number }) {
  const id = asImage ? idIn(address) : undefined;
  const { data, isError } = useQuery<string>({
    queryKey: ["public image", id, rev],
    queryFn: id ? ({ signal }) => visit.image(id, signal) : skipToken,
    placeholderData: (previous, query) => (query?.queryKey[1] === id ? previous : undefined),
    gcTime: 0,
  });
  const name = label || "File";
  if (!id || isError) return <FileChip icon={asImage ? ImageOff : FileX} tone="gone" name={name} state="not shared" />;
  return data ? <img className="public-image" src={data} alt={name} /> : <FileChip icon={Paperclip} name={name} />;
}
