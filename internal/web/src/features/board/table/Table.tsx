import { useFlatList } from "@/api/live/flat-list";
import type { LayoutProps } from "@/features/board/layout-props";
import { Button } from "@/ui/controls/Button";

export function Table({ view, onOpenCard }: LayoutProps) {
  const { cards, more } = useFlatList(view);
  return (
    <table aria-label="Cards">
      <tbody>
        {cards.map(({ id, key, title }) => (
          <tr key={id}>
            <th scope="row">
              <Button onPress={() => onOpenCard(id)}>{key}</Button>
            </th>
            <td>{title}</td>
          </tr>
        ))}
        {more && (
          <tr>
            <td>
              <Button onPress={more.load}>Show more</Button>
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
