package kanban

import "example.com/laneway/internal/transfer/draft"

type label struct{ name, color string }

// AddLabel holds a nameless label back until a card uses it, since tools put a set of those on every board.
func (b *Builder) AddLabel(id, name, color string) {
	if b.labels[id] = (label{name, color}); name != "" {
		b.indexOf(b.labels[id])
	}
}

func (b *Builder) HasLabel(id string) bool {
	_, known := b.labels[id]
	return known
}

func (b *Builder) label(card *draft.Card, ids []string) {
	for _, id := range ids {
		if b.HasLabel(id) {
			card.Labels = append(card.Labels, b.indexOf(b.labels[id]))
		}
	}
	if len(card.Labels) < len(ids) {
		b.Warn(card.Title, "Labels that the file does not describe were left out.")
	}
}

// LabelIndex is for a label that a card describes in place.
func (b *Builder) LabelIndex(name, color string) int { return b.indexOf(label{name, color}) }

func (b *Builder) indexOf(l label) int {
	if _, known := b.labelled[l]; !known {
		b.labelled[l], b.Labels = len(b.Labels), append(b.Labels, draft.ColoredLabel(l.name, l.color))
	}
	return b.labelled[l]
}
