import { useConnection } from "@/api/live/connection";
import { usePresence } from "@/api/live/presence";
import { useUser } from "@/api/session";
import type { Board } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { counted, formatCount } from "@/ui/display/format";
import { Popup } from "@/ui/overlays/Popup";
import "./presence.css";

const facesShown = 3;

/** Who else has the board open. Without a socket nobody knows, so nobody is shown. */
export function Presence({ board }: { board: Board }) {
  const present = new Set(usePresence(({ userIds }) => userIds));
  const live = useConnection() === "live";
  const { id: myId } = useUser();
  const others = board.members.filter(({ id }) => id !== myId && present.has(id));
  if (!live || others.length === 0) return null;

  const faces = others.slice(0, facesShown);
  const more = others.length - faces.length;
  const names = [...faces.map(({ name }) => name), ...(more > 0 ? [counted(more, "other")] : [])];
  const trigger = (
    <Button variant="ghost" className="presence" aria-label={`Also here: ${names.join(", ")}`}>
      {faces.map(({ id, name }) => (
        <span key={id} className="presence-face" title={`${name} is here`}>
          <Avatar id={id} name={name} />
        </span>
      ))}
      {more > 0 && `+${formatCount(more)}`}
    </Button>
  );
  return (
    <Popup trigger={trigger} label="Also here">
      {() => (
        <div className="presence-list">
          <p className="faint">Also here now</p>
          {others.map(({ id, name }) => (
            <p key={id}>
              <Avatar id={id} name={name} />
              <span className="truncate">{name}</span>
            </p>
          ))}
        </div>
      )}
    </Popup>
  );
}
