import { type CSSProperties, createContext, type ReactNode, use, useMemo } from "react";
import { pictureUrl } from "@/ui/files/addresses";
import { initialsOf } from "./initials";

/** Steps of the golden angle keep the colours of neighbouring ids far apart. */
const hueStep = 137.5;

const Pictures = createContext(new Map<number, number | undefined>());

/** Gives these people's avatars their pictures, even where only an id is at hand, as in a comment. */
export function PicturesOf(props: { people: readonly { id: number; picture_id?: number }[]; children: ReactNode }) {
  const { people, children } = props;
  const pictures = useMemo(() => new Map(people.map(({ id, picture_id }) => [id, picture_id])), [people]);
  return <Pictures value={pictures}>{children}</Pictures>;
}

interface Props {
  /** Absent for a name that has no account. */
  id?: number;
  name: string;
  /** The person's `picture_id`. A board's pages know those of its members. */
  picture?: number;
  square?: boolean;
  large?: boolean;
}

/** A picture, or initials on a colour that follows from the id: round for a person, square for a board. It is decoration. */
export function Avatar({ id, name, picture, square, large }: Props) {
  const known = use(Pictures);
  const shown = square || id === undefined ? undefined : (picture ?? known.get(id));
  const initials = shown ? "" : initialsOf(name, square ? 1 : 2);
  const style = {
    "--hue": (140 + (id ?? 0) * hueStep) % 360,
    backgroundImage: shown && `url("${pictureUrl(shown)}")`,
  } as CSSProperties;
  return (
    <span
      className="avatar"
      data-square={square}
      data-large={large}
      data-name-only={id === undefined || undefined}
      data-initials={initials}
      style={style}
      aria-hidden
    />
  );
}
