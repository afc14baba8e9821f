const numbers = new Intl.NumberFormat();
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const times = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Infinity stands for a count that was stopped at 100. */
export const formatCount = (count: number) => (count === Number.POSITIVE_INFINITY ? "99+" : numbers.format(count));

/** "1 card", "1,200 cards". */
export const counted = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalized = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());

/** The day of an instant in the reader's time zone. Not for plain dates, which have no zone to convert from. */
export const formatDay = (instant: string) => days.format(new Date(instant));

/** "WEB-12" for one card, "3 cards" for several. */
export const nameCards = (cards: readonly { key: string }[]) =>
  cards[0] && cards.length === 1 ? cards[0].key : counted(cards.length, "card");

/** Without letter case or accents, for matching what was typed. */
export const foldText = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export const formatMoment = (instant: string) => moments.format(new Date(instant));

export const formatTime = (instant: string) => times.format(new Date(instant));
