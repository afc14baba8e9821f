/** The parts of a form that differ from how it opened. Sending only these lets another editor's change to the rest stand. */
export function changedParts<Whole extends object>(
  opened: { [Key in keyof NoInfer<Whole>]?: unknown },
  edited: Whole,
): Partial<Whole> {
  const changed: Partial<Whole> = {};
  for (const key in edited) {
    if (JSON.stringify(edited[key]) !== JSON.stringify(opened[key])) changed[key] = edited[key];
  }
  return changed;
}
