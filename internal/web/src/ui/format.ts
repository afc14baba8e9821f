const numbers = new Intl.NumberFormat();
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export const formatCount = (count: number) => numbers.format(count);

/** "1 card", "1,200 cards". */
export const counted = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The day of an instant, where the reader is. Not for plain dates, which have no zone to convert from. */
export const formatDay = (instant: string) => days.format(new Date(instant));
