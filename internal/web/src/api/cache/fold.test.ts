import { describe, expect, test } from "vitest";
import { changesBetween, foldFrame } from "./changes";
import { cardOf, FakeBoard } from "./fake-board";
import { foldCards, foldPage, foldReload, foldReply, unconfirmedIds } from "./fold";
import { type ShownView, withMoves } from "./pending";
import { viewOf } from "./view";

const idsIn = (view: ShownView, columnId: number) => view.lists.get(columnId)?.cards.map((card) => card.id);

/** Five cards in column 1, of which the first three are loaded. */
function open(spec = {}) {
  const server = new FakeBoard(
    [1, 2, 3, 4, 5].map((id) => cardOf(id)),
    spec,
  );
  const view = viewOf(server.snapshot(), spec);
  return { server, view, cursor: view.lists.get(1)?.more?.cursor ?? "" };
}

describe("folding", () => {
  test("the loaded part ends at the cursor, not at the last card still shown", () => {
    const { server, view } = open();
    server.commit(cardOf(3, { column_id: 2 }), cardOf(5, { position: 25 }), cardOf(1, { position: 35 }));
    expect(idsIn(foldFrame(view, server.frame([3, 5, 1])), 1)).toEqual([2, 5]);
  });

  test("a late page neither revives a card that left nor hides one that came", () => {
    const { server, view, cursor } = open();
    const page = server.page(1, cursor);
    server.commit(cardOf(4, { archived_at: "now" }), cardOf(6, { position: 45 }));
    expect(idsIn(foldPage(foldFrame(view, server.frame([4, 6])), 1, cursor, page), 1)).toEqual([1, 2, 3, 6, 5]);
  });

  test("a reply moves its card and both counts, but not the revision", () => {
    const { view } = open();
    const next = foldReply(view, cardOf(1, { column_id: 2, rev: 2 }));
    expect([idsIn(next, 2), next.counts.byColumn, next.rev]).toEqual([[1], { 1: 4, 2: 1, 3: 0 }, 1]);
    expect(next.lists.get(3)).toBe(view.lists.get(3));
  });

  test("at one revision a read beats a reply, whichever comes first", () => {
    const { server, view } = open();
    const reply = cardOf(1, { column_id: 2, rev: 2 });
    server.commit(reply, cardOf(1, { column_id: 3 }));
    const read = server.lookUp([1]);
    expect(idsIn(foldReply(foldCards(view, [1], read), reply), 3)).toEqual([1]);
    expect(idsIn(foldCards(foldReply(view, reply), [1], read), 3)).toEqual([1]);
  });

  test("a page from before a reload is dropped, even at the same cursor", () => {
    const { server, view, cursor } = open();
    const page = server.page(1, cursor);
    server.commit(cardOf(4, { archived_at: "now" }));
    const reloaded = foldReload(view, viewOf(server.snapshot(), {}));
    expect(reloaded.lists.get(1)?.more?.cursor).toBe(cursor);
    expect(idsIn(foldPage(reloaded, 1, cursor, page), 1)).toEqual([1, 2, 3]);
  });

  test("a read from before a reload does not revive a card", () => {
    const { server, view } = open();
    const read = server.lookUp([1]);
    server.commit(cardOf(1, { archived_at: "now" }));
    expect(idsIn(foldCards(foldReload(view, viewOf(server.snapshot(), {})), [1], read), 1)).toEqual([2, 3, 4]);
  });

  test("a filtered view takes a reply only for a card that it shows, and asks about it later", () => {
    const { view } = open({ q: "Card" });
    const next = [cardOf(1, { title: "Renamed", rev: 2 }), cardOf(9, { column_id: 2, rev: 3 })].reduce(
      (folded, reply) => foldReply(folded, reply),
      view,
    );
    expect([unconfirmedIds(next), idsIn(next, 2)]).toEqual([[1], []]);
  });

  test("a reload from a restored backup replaces everything", () => {
    const { server, view } = open();
    server.commit(cardOf(1, { column_id: 2 }));
    expect(foldReload(foldFrame(view, server.frame([1])), view)).toBe(view);
  });

  test("a hole in the revisions is noticed", () => {
    const { server } = open();
    const log = [server.frame([], 2), server.frame([], 4)];
    expect(changesBetween(log, 1, 4)).toBeNull();
    expect(changesBetween(log, 3, 5)).toBeNull();
    expect(changesBetween(log, 3, 4)).toEqual([log[1]]);
  });
});

describe("pending moves", () => {
  const move = { card: cardOf(1), columnId: 2, anchor: {} };

  test("apply in order, by anchor, with both counts", () => {
    const shown = withMoves(open().view, [
      move,
      { card: cardOf(2), columnId: 2, anchor: { before_id: 1 } },
      { card: cardOf(3), columnId: 2, anchor: { after_id: 2 } },
    ]);
    expect([idsIn(shown, 1), idsIn(shown, 2), shown.counts.byColumn]).toEqual([[], [2, 3, 1], { 1: 2, 2: 3, 3: 0 }]);
  });

  test("outlast a remote change to their card, which shows once they are refused", () => {
    const { server, view } = open();
    server.commit(cardOf(1, { column_id: 3 }));
    const changed = foldFrame(view, server.frame([1]));
    expect(withMoves(changed, [move]).counts.byColumn).toEqual({ 1: 4, 2: 1, 3: 0 });
    expect(idsIn(withMoves(changed, [move]), 2)).toEqual([1]);
    expect(idsIn(withMoves(changed, []), 3)).toEqual([1]);
  });

  test("do not count twice when their frame comes before their reply", () => {
    const { server, view } = open();
    server.commit(cardOf(1, { column_id: 2 }));
    expect(withMoves(foldFrame(view, server.frame([1])), [move]).counts.byColumn).toEqual({ 1: 4, 2: 1, 3: 0 });
  });

  test("land where they sort when the sort is not by hand", () => {
    const moves = [{ ...move, card: cardOf(2) }, move];
    expect(idsIn(withMoves(open({ sort: "title" }).view, moves), 2)).toEqual([1, 2]);
  });
});
