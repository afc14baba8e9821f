import { useSingleKeys } from "@/ui/keyboard/commands";
import { KeyCaps } from "@/ui/keyboard/KeyCaps";
import { shortcutGroups } from "@/ui/keyboard/shortcuts";
import { Dialog } from "@/ui/overlays/Dialog";
import "./palette.css";

export function ShortcutSheet({ onClose }: { onClose(): void }) {
  const { enabled } = useSingleKeys();
  return (
    <Dialog title="Keyboard shortcuts" shape="wide" onClose={onClose}>
      <div className="shortcut-groups">
        {Object.entries(shortcutGroups).map(([title, group]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {Object.values(group).map(({ does, keys }) => (
                <div key={does}>
                  <dt>{does}</dt>
                  {keys.map((key: string) => (
                    <dd key={key}>
                      <KeyCaps keys={key} />
                    </dd>
                  ))}
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <label className="single-keys">
        <input type="checkbox" checked={enabled} onChange={() => useSingleKeys.setState({ enabled: !enabled })} />
        Use shortcuts that are a single letter or sign
      </label>
    </Dialog>
  );
}
