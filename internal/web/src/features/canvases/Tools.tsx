import {
  Circle,
  Copy,
  Diamond,
  MoveUpRight,
  Palette,
  Redo2,
  Square,
  SquareKanban,
  StickyNote,
  TextCursorInput,
  Trash2,
  Type,
  Undo2,
} from "lucide-react";
import { Toolbar } from "react-aria-components";
import { searchCards, useLocatedCards } from "@/api/card-lookup";
import { IconButton } from "@/ui/controls/Button";
import { CardPicker } from "@/ui/controls/CardPicker";
import { TickList } from "@/ui/controls/Picker";
import { Menu, MenuChoice, optionsOf } from "@/ui/overlays/Menu";
import { Popup } from "@/ui/overlays/Popup";
import { arrowOf, colorNames, figureOf, kinds, without } from "./drawing";
import { nameOf, nothing } from "./flow";
import type { Editing } from "./use-editing";

const icons = { sticky: StickyNote, rectangle: Square, ellipse: Circle, diamond: Diamond, text: Type };
const colors = optionsOf(colorNames).map((color) => ({
  ...color,
  mark: <i className="swatch" data-color={color.value} />,
}));

export function Tools({ editing }: { editing: Editing }) {
  const { editSession, drawing, selection, chosen, only } = editing;
  const arrows = drawing.edges.filter(({ key }) => selection.edges.has(key));
  const onlyArrow = chosen.length === 0 && arrows.length === 1 ? arrows[0] : undefined;

  return (
    <>
      <Toolbar className="surface-tools" aria-label="Drawing">
        {(Object.keys(icons) as (keyof typeof icons)[]).map((kind) => (
          <IconButton
            key={kind}
            icon={icons[kind]}
            label={`Add ${kinds[kind].name.toLowerCase()}`}
            onPress={() => editing.add(kind)}
          />
        ))}
        <CardPicker
          trigger={<IconButton icon={SquareKanban} label="Add card" />}
          label="Add card"
          search={searchCards}
          onPick={({ id }) => editing.add("card", { card_id: id })}
        />
        <IconButton
          icon={Undo2}
          label="Undo"
          isDisabled={editing.past.length === 0}
          onPress={() => editSession.undo()}
        />
        <IconButton
          icon={Redo2}
          label="Redo"
          isDisabled={editing.future.length === 0}
          onPress={() => editSession.redo()}
        />
      </Toolbar>
      {chosen.length + arrows.length > 0 && (
        <fieldset className="surface-tools" aria-label="Selection">
          {only && only.kind !== "card" && (
            <IconButton icon={TextCursorInput} label="Edit text" onPress={editing.typeInOnly} />
          )}
          {only && (
            <Popup trigger={<IconButton icon={MoveUpRight} label="Arrows to" />} label="Arrows to">
              {() => <ArrowTargets editing={editing} source={only.key} />}
            </Popup>
          )}
          {chosen[0] && (
            <>
              <Menu trigger={<IconButton icon={Palette} label="Colour" />}>
                <MenuChoice
                  label="Colour"
                  options={colors}
                  value={chosen[0].color}
                  onChange={(color) => editing.set("nodes", { color })}
                />
              </Menu>
              <IconButton icon={Copy} label="Duplicate" onPress={editing.duplicate} />
            </>
          )}
          {onlyArrow && (
            <input
              className="input name-input"
              aria-label="Arrow label"
              placeholder="Label"
              value={arrowOf(onlyArrow).text}
              onChange={({ target }) => editing.set("edges", { text: target.value }, `label ${onlyArrow.key}`)}
            />
          )}
          <IconButton icon={Trash2} label="Delete" onPress={editing.remove} />
        </fieldset>
      )}
    </>
  );
}

/** Draws and removes arrows without dragging. */
function ArrowTargets({ editing: { drawing, editSession, connect }, source }: { editing: Editing; source: string }) {
  const others = drawing.nodes
    .map((node, index) => ({ ...figureOf(node, index), key: node.key }))
    .filter(({ key }) => key !== source);
  const { cards } = useLocatedCards(others.flatMap(({ cardId }) => cardId ?? []));
  const arrows = drawing.edges
    .map((edge) => ({ ...arrowOf(edge), key: edge.key }))
    .filter((arrow) => arrow.source === source);

  function disconnect(target: string) {
    const edges = new Set(arrows.filter((arrow) => arrow.target === target).map(({ key }) => key));
    editSession.edit((drawing) => without(drawing, { ...nothing, edges }));
  }

  return (
    <TickList
      label="Arrows to"
      options={others.map((other) => ({
        value: other.key,
        name: cards.get(other.cardId ?? 0)?.title ?? nameOf(other),
      }))}
      selected={arrows.map(({ target }) => target)}
      onToggle={(target, ticked) => (ticked ? connect(source, target) : disconnect(target))}
      empty="There is nothing else to point at."
    />
  );
}
