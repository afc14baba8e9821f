import { useDraft } from "@/api/drafts";
import { DatePicker } from "@/ui/controls/DatePicker";
import { formatDate } from "@/ui/display/plain-date";
import { Value, ValueButton } from "./Property";

interface Props {
  name: string;
  prompt: string;
  draftKey: string;
  date: string | null;
  today: string;
  editable: boolean;
  onChange(date: string | null): void;
}

/** A property that is a plain date, and is never late. */
export function DateValue({ name, prompt, draftKey, date, today, editable, onChange }: Props) {
  const draft = useDraft<string>(draftKey);
  const shown = date && formatDate(date, today);
  if (!editable) return <Value>{shown}</Value>;

  const trigger = (
    <ValueButton name={name} words={shown} prompt={prompt} unsaved={draft[0] !== null}>
      {shown}
    </ValueButton>
  );
  return <DatePicker label={name} trigger={trigger} value={date} draft={draft} today={today} onChange={onChange} />;
}
