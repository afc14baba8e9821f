import type { Board, Body } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Select } from "@/ui/controls/Select";
import { LabelDot, labelColorNames } from "@/ui/display/LabelChip";
import { optionsOf } from "@/ui/overlays/Menu";

type Profile = Pick<Body<"/api/v1/boards/{id}", "patch">, "description" | "color" | "join_role">;

const colors = [
  { value: "automatic" as const, name: "Automatic" },
  ...optionsOf(labelColorNames).map((option) => ({ ...option, mark: <LabelDot color={option.value} /> })),
];

const openings = optionsOf<NonNullable<Board["join_role"]> | "private">({
  private: "Private",
  viewer: "Open to join as a viewer",
  commenter: "Open to join as a commenter",
  editor: "Open to join as an editor",
});

export function ProfileFields({ profile, onChange }: { profile: Profile; onChange(change: Profile): void }) {
  return (
    <>
      <Field
        label="Description"
        name="description"
        placeholder="What the board is for"
        autoComplete="off"
        maxLength={500}
        value={profile.description ?? ""}
        onChange={({ target }) => onChange({ description: target.value })}
      />
      <fieldset className="field">
        <legend>Colour</legend>
        <Select
          label="Colour"
          variant="secondary"
          options={colors}
          value={profile.color ?? "automatic"}
          onChange={(color) => onChange({ color: color === "automatic" ? null : color })}
        />
      </fieldset>
      <fieldset className="field">
        <legend>Visibility</legend>
        <Select
          label="Visibility"
          variant="secondary"
          options={openings}
          value={profile.join_role ?? "private"}
          onChange={(role) => onChange({ join_role: role === "private" ? null : role })}
        />
        <small>
          {profile.join_role
            ? "Everyone with an account, except guests, can find the board and join it."
            : "Only its members can find the board. Anyone who joined while it was open stays."}
        </small>
      </fieldset>
    </>
  );
}
