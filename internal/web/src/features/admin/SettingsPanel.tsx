import { useQuery } from "@tanstack/react-query";
import { editSettings, settingsQuery } from "@/api/settings";
import type { InstanceSettings } from "@/api/types";
import { Notice } from "@/ui/display/Notice";
import { RowSection } from "@/ui/layout/Page";
import { confirmThen } from "@/ui/overlays/confirm";
import { attempt } from "@/ui/overlays/toasts";
import "./admin.css";

interface Setting {
  name: keyof InstanceSettings;
  label: string;
  detail: string;
  /** A question to ask before the setting is turned to `value`. */
  warning?: { value: boolean; title: string; consequence: string; label: string };
}

const settings: Setting[] = [
  {
    name: "require_second_factor",
    label: "Require one-time codes",
    detail: "Of everyone who has a password. Accounts with only single sign-on are left to the provider.",
    warning: {
      value: true,
      title: "Require one-time codes?",
      consequence:
        "Whoever has none, you included, can do nothing until they have set them up. Their drafts are kept, and their API tokens go on.",
      label: "Require codes",
    },
  },
  {
    name: "owners_invite_guests",
    label: "Let board owners invite guests",
    detail: "They can make guest accounts for their own boards, without an admin.",
  },
  {
    name: "public_links",
    label: "Allow public links",
    detail: "Owners can show a board to anyone who has its link.",
    warning: {
      value: false,
      title: "Forbid public links?",
      consequence: "Every public link stops working at once. Allowing them again brings none back.",
      label: "Forbid links",
    },
  },
];

function change({ name, warning }: Setting, value: boolean) {
  const action = () => editSettings({ [name]: value });
  if (warning?.value === value) confirmThen({ ...warning, action });
  else attempt("The setting was not changed", action);
}

export function SettingsPanel() {
  const { data: chosen, error } = useQuery(settingsQuery);
  if (!chosen) return error && <Notice tone="danger">The settings did not load. {error.message}</Notice>;
  return (
    <RowSection title="Settings">
      {settings.map((setting) => (
        <li key={setting.name} className="row">
          <label className="setting">
            <span className="row-text">
              {setting.label}
              <small>{setting.detail}</small>
            </span>
            <input
              type="checkbox"
              checked={chosen[setting.name]}
              onChange={(event) => change(setting, event.target.checked)}
            />
          </label>
        </li>
      ))}
    </RowSection>
  );
}
