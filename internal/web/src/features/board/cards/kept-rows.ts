/**
 * Adds rows that must stay drawn when out of sight to those in view: the focus is lost, and a touch ends without a word,
 * when its element leaves the page. A negative index stands for no row.
 */
export const keeping = (inView: number[], ...kept: number[]) =>
  [...new Set([...inView, ...kept])].filter((index) => index >= 0).sort((a, b) => a - b);
