// Adds a card to a board, lists the board's cards, and then prints its columns after each change.
import { connect, pages, unwrap } from "@laneway/client";

const id = Number(process.argv[2]);
const api = connect(process.env.LANEWAY_URL ?? "", process.env.LANEWAY_TOKEN ?? "");

const board = await unwrap(api.GET("/api/v1/boards/{id}", { params: { path: { id } } }));
const [first] = board.columns;
if (!first) throw new Error("The board has no columns.");
await unwrap(api.POST("/api/v1/columns/{id}/cards", { params: { path: { id: first.id } }, body: { title: "Hello" } }));

const list = (cursor?: string) => api.GET("/api/v1/boards/{id}/list", { params: { path: { id }, query: { cursor } } });
for await (const page of pages(list)) {
  for (const card of page.cards) console.log(card.key, card.title);
}

for await (const live of api.followBoard(id)) {
  const used = live.columns.filter((column) => column.count > 0);
  console.log(used.map(({ name, count, cards }) => `${name} has ${count}, from ${cards[0]?.title}.`).join(" "));
}
