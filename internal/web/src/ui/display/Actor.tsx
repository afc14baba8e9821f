/** Who made a change, and the API token that they made it through. */
export function Actor({ of: { actor_name, via } }: { of: { actor_name: string; via?: string } }) {
  return (
    <>
      <b>{actor_name || "Someone"}</b>
      {via && <span className="faint"> via {via}</span>}
    </>
  );
}
