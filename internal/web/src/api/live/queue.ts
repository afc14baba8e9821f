/** The last write in line, by board id. */
const tails = new Map<number, Promise<unknown>>();

/** Runs a board's writes one at a time, so that they reach the server in order. */
export function enqueueWrite<Reply>(boardId: number, write: () => Promise<Reply>): Promise<Reply> {
  const reply = (tails.get(boardId) ?? Promise.resolve()).then(write);
  const tail: Promise<unknown> = Promise.allSettled([reply]).then(
    () => tails.get(boardId) === tail && tails.delete(boardId),
  );
  tails.set(boardId, tail);
  return reply;
}

export const hasUnsentWrites = () => tails.size > 0;
