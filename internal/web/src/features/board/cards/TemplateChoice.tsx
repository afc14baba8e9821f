import { useQuery } from "@tanstack/react-query";
import { templatesQuery } from "@/api/card-templates";
import type { Board } from "@/api/types";
import { Select } from "@/ui/controls/Select";

interface Props {
  board: Board;
  value: number | undefined;
  /** Gets the title that the template's card would have today. */
  onChange(id: number | undefined, title: string): void;
}

export function TemplateChoice({ board, value = 0, onChange }: Props) {
  const { data: templates } = useQuery(templatesQuery(board.id));
  if (!templates) return null;
  const options = [{ value: 0, name: "No template" }, ...templates.map(({ id, name }) => ({ value: id, name }))];
  if (!options.some((option) => option.value === value)) options.push({ value, name: "(deleted)" });

  function choose(id: number) {
    const template = templates?.find((other) => other.id === id);
    onChange(template?.id, (template?.title.trim() || template?.name || "").replaceAll("{date}", board.today));
  }
  return <Select label="Template" options={options} value={value} onChange={choose} />;
}
