import { SmilePlus } from "lucide-react";
import { Button as AriaButton, Tooltip, TooltipTrigger } from "react-aria-components";
import { useUser } from "@/api/session";
import type { Comment } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { setReaction } from "./comment-requests";
import "./reactions.css";

type Reaction = Comment["reactions"][number];
type Emoji = Reaction["emoji"];

const emoji: Record<Emoji, { sign: string; name: string }> = {
  thumbs_up: { sign: "👍", name: "Thumbs up" },
  thumbs_down: { sign: "👎", name: "Thumbs down" },
  smile: { sign: "😄", name: "Smile" },
  party: { sign: "🎉", name: "Party" },
  confused: { sign: "😕", name: "Confused" },
  heart: { sign: "❤️", name: "Heart" },
  rocket: { sign: "🚀", name: "Rocket" },
  eyes: { sign: "👀", name: "Eyes" },
  check: { sign: "✅", name: "Done" },
  thanks: { sign: "🙏", name: "Thanks" },
};

const mostNamed = 20;
const list = new Intl.ListFormat("en");

function nameAll({ people }: Reaction): string {
  const names = people.slice(0, mostNamed).map(({ name }) => name || "Someone");
  return list.format(people.length > mostNamed ? [...names, `${formatCount(people.length - mostNamed)} more`] : names);
}

function useOwnReactions(comment: Comment) {
  const userId = useUser().id;
  const gave = (which: Emoji) =>
    comment.reactions.some((reaction) => reaction.emoji === which && reaction.people.some(({ id }) => id === userId));
  const toggle = (which: Emoji) =>
    attempt("The reaction was not changed", () => setReaction(comment, which, !gave(which)));
  return { gave, toggle };
}

/** The popup also says who gave what, since a touch screen has no tooltips. */
export function ReactionPicker({ comment, editable }: { comment: Comment; editable: boolean }) {
  const { gave, toggle } = useOwnReactions(comment);
  if (!editable && comment.reactions.length === 0) return null;
  return (
    <Popup label="Reactions" trigger={<IconButton icon={SmilePlus} label={editable ? "React" : "Who reacted"} />}>
      {(close) => (
        <div className="reaction-picker">
          {editable && (
            <div className="reaction-choices">
              {(Object.keys(emoji) as Emoji[]).map((which) => (
                <AriaButton
                  key={which}
                  aria-label={emoji[which].name}
                  aria-pressed={gave(which)}
                  onPress={() => {
                    toggle(which);
                    close();
                  }}
                >
                  <span title={emoji[which].name}>{emoji[which].sign}</span>
                </AriaButton>
              ))}
            </div>
          )}
          {comment.reactions.map((reaction) => (
            <p key={reaction.emoji}>
              {emoji[reaction.emoji].sign} {nameAll(reaction)}
            </p>
          ))}
        </div>
      )}
    </Popup>
  );
}

export function Reactions({ comment, editable }: { comment: Comment; editable: boolean }) {
  const { gave, toggle } = useOwnReactions(comment);
  if (comment.reactions.length === 0) return null;
  return (
    <div className="reactions">
      {comment.reactions.map((reaction) => (
        <TooltipTrigger key={reaction.emoji} delay={200}>
          <AriaButton
            aria-label={`${emoji[reaction.emoji].name}, ${formatCount(reaction.people.length)}: ${nameAll(reaction)}`}
            aria-pressed={gave(reaction.emoji)}
            aria-disabled={!editable || undefined}
            onPress={() => editable && toggle(reaction.emoji)}
          >
            {emoji[reaction.emoji].sign} {formatCount(reaction.people.length)}
          </AriaButton>
          <Tooltip className="popover reaction-names" offset={4}>
            {nameAll(reaction)}
          </Tooltip>
        </TooltipTrigger>
      ))}
    </div>
  );
}
