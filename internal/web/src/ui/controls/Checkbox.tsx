interface Props {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, hint, checked, onChange }: Props) {
  return (
    <div className="field">
      <label className="radio">
        <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
        {label}
        {hint && <small>{hint}</small>}
      </label>
    </div>
  );
}
