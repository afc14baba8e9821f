import { splitAtCards } from "@/ui/markdown/card-marks";
import { Chip } from "./Chip";

/** A plain text, with a chip in place of each card that it names. */
export function TextWithChips({ text }: { text: string }) {
  return splitAtCards(text).map(({ text, name }, index) =>
    name ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a card can be named twice, and a chip holds no state.
      <Chip key={index} name={name}>
        {text}
      </Chip>
    ) : (
      text
    ),
  );
}

/** Only the chips, to stand under a text that is in an input. */
export function NamedCards({ text }: { text: string }) {
  const names = new Set(splitAtCards(text).flatMap(({ name }) => name ?? []));
  return (
    <p className="named-cards">
      {[...names].map((name) => (
        <Chip key={name} name={name}>
          {null}
        </Chip>
      ))}
    </p>
  );
}
