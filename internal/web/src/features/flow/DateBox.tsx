import { useState } from "react";
import { isDate } from "@/ui/display/plain-date";

interface Props {
  label: string;
  value: string;
  max: string;
  onChange(date: string): void;
}

/** Shows `value`, except while a date is half typed. */
export function DateBox({ label, value, max, onChange }: Props) {
  const [typed, setTyped] = useState({ over: value, text: value });
  if (typed.over !== value) setTyped({ over: value, text: value });
  return (
    <input
      className="input"
      type="date"
      aria-label={label}
      max={max}
      value={typed.text}
      onChange={({ target }) => {
        setTyped({ over: value, text: target.value });
        if (isDate(target.value)) onChange(target.value);
      }}
      onBlur={() => isDate(typed.text) || setTyped({ over: value, text: value })}
    />
  );
}
