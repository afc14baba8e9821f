/**
 * Adds to the rows in view those that must stay rendered: the focus is lost, and a touch ends with no event,
 * when its element leaves the page. A negative index stands for no row.
 */
export const withKeptRows = (inView: number[], ...kept: number[]) =>
  [...new Set([...inView, ...kept])].filter((index) => index >= 0).sort((a, b) => a - b);
