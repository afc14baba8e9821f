export const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);

export const percentOf = (share: number | null) => (share === null ? null : Math.round(100 * share));

/** To a tenth. */
export const hours = (seconds: number | null) => seconds && Math.round(seconds / 360) / 10;
