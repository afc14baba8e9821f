interface Bar {
  name: string;
  size: number;
  /** The size in words. */
  figure: string;
  color: string;
}

/** Each bar is a part of `whole`. */
export function Bars({ bars, whole }: { bars: Bar[]; whole: number }) {
  return (
    <ul className="flow-bars">
      {[...bars.entries()].map(([place, { name, size, figure, color }]) => (
        <li key={place}>
          <span className="truncate">{name}</span>
          <span className="faint">{figure}</span>
          <div>
            <div style={{ width: `${(100 * size) / whole}%`, background: color }} />
          </div>
        </li>
      ))}
    </ul>
  );
}
