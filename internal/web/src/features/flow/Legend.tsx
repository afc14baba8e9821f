export function Legend({ entries }: { entries: { name: string; color: string }[] }) {
  return (
    <ul className="flow-legend">
      {[...entries.entries()].map(([place, { name, color }]) => (
        <li key={place}>
          <span style={{ background: color }} />
          <span className="truncate">{name}</span>
        </li>
      ))}
    </ul>
  );
}
