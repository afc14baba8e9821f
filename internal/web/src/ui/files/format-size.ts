const units = ["bytes", "KiB", "MiB", "GiB"];

/** "812 bytes", "1.4 MiB", "37 MiB". */
export function formatSize(bytes: number): string {
  if (bytes === 1) return "1 byte";
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = bytes / 1024 ** power;
  return `${amount.toLocaleString(undefined, { maximumFractionDigits: amount < 10 ? 1 : 0 })} ${units[power]}`;
}
