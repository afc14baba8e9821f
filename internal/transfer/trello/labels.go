package trello

import "example.com/laneway/internal/transfer/draft"

// addLabels skips the nameless labels, which every Trello board has, until a card uses them.
func (c *converter) addLabels() {
	c.labelsByID, c.labels = map[string]label{}, map[label]int{}
	for _, l := range c.Labels {
		c.labelsByID[l.ID] = l
		if l.Name != "" {
			c.indexOf(l)
		}
	}
}

// labelsOf reads both a card's label ids and its embedded labels, since old exports have no ids and trimmed ones only
// ids.
func (c *converter) labelsOf(source *card) (indexes []int) {
	for _, l := range source.Labels {
		indexes = append(indexes, c.indexOf(l))
	}
	lost := false
	for _, id := range source.LabelIDs {
		if l, known := c.labelsByID[id]; known {
			indexes = append(indexes, c.indexOf(l))
		} else {
			lost = len(source.Labels) < len(source.LabelIDs)
		}
	}
	if lost {
		c.warn(source, "Labels that the file does not describe were left out.")
	}
	return indexes
}

func (c *converter) indexOf(l label) int {
	l.ID = ""
	if index, known := c.labels[l]; known {
		return index
	}
	c.labels[l] = len(c.board.Labels)
	c.board.Labels = append(c.board.Labels, draft.ColoredLabel(l.Name, l.Color))
	return c.labels[l]
}
