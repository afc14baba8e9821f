import { createCard, editCard, getBoard, getCard, listBoardCards } from "./api";
import { client } from "./api/client.gen";

async function main(id: number, labels: string[]) {
  client.setConfig({ baseUrl: process.env.LANEWAY_URL, auth: process.env.LANEWAY_TOKEN });

  const board = await getBoard({ path: { id }, throwOnError: true });
  const body = { title: "Generated", estimate: 3, label_ids: [Number(labels[0])] };
  const card = await createCard({ path: { id: board.data.columns[0].id }, body, throwOnError: true });
  await editCard({ path: { id: card.data.id }, body: { estimate: null }, throwOnError: true });

  const list = await listBoardCards({ path: { id }, query: { label: labels }, throwOnError: true });
  for (const { title } of list.data.cards) console.log(title);
  console.log((await getCard({ path: { id: 999 } })).error?.code);
}

main(Number(process.argv[2]), process.argv.slice(3));
