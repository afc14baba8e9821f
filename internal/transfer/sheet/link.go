package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// linkParents finds a parent by its id, its key or its title, whichever names just one row.
func (c *converter) linkParents() error {
	const several, byKey = -1, 1
	indexes := [3]map[string]int{{}, {}, {}}
	linked := c.has(Parent)
	for i, card := range c.board.Cards {
		for kind, name := range [3]string{c.records[i].id, card.Key, card.Title} {
			if name == "" || kind != byKey && !linked {
				continue
			}
			name = reference(name)
			if _, taken := indexes[kind][name]; !taken {
				indexes[kind][name] = i
				continue
			}
			if indexes[kind][name] = several; kind == byKey {
				c.warn(c.records[i].line, "These rows repeat the key of an earlier row. Each became a card of its own.")
			}
		}
	}
	for i, r := range c.records {
		card := &c.board.Cards[i]
		for _, name := range r.parents {
			for _, index := range indexes {
				if parent, found := index[reference(name)]; found && parent != several && card.Parent == nil {
					card.Parent = &parent
				}
			}
		}
		if card.Parent == nil && len(r.parents) > 0 {
			named := "Parent: " + draft.Literal(strings.Join(r.parents, ", "))
			if err := c.board.WithTexts(card, func() { card.Description = draft.Paragraphs(card.Description, named) }); err != nil {
				return err
			}
			c.warn(r.line, "Parents that are not in the file, or that could be several rows, are only named in the description.")
		}
	}
	return nil
}

var formattedID = regexp.MustCompile(`^(\d{1,3}(?:[,.'\pZ]\d{3})+|\d+)(?:[.,]0{1,2})?$`)

// reference undoes what a spreadsheet does to an id that it takes for a number: 10,061 or 10061.0.
func reference(name string) string {
	if parts := formattedID.FindStringSubmatch(name); parts != nil {
		return notDigit.ReplaceAllString(parts[1], "")
	}
	return strings.ToLower(name)
}

var numberedKey = regexp.MustCompile(`^(.*?)([1-9]\d{0,8})$`)

// numberCards makes ABC-123 card 123, if every row has such a key, and no two the same number.
func (c *converter) numberCards() {
	numbers, taken := make([]int64, len(c.records)), make(map[string]bool, len(c.records))
	for i, r := range c.records {
		name := cmp.Or(c.board.Cards[i].Key, r.id)
		if c.exact {
			name = r.id
		}
		parts := numberedKey.FindStringSubmatch(name)
		if parts == nil || taken[parts[2]] {
			return
		}
		numbers[i], _ = strconv.ParseInt(parts[2], 10, 64) // nine digits fit
		taken[parts[2]] = true
	}
	for i, number := range numbers {
		c.board.Cards[i].Number = number
	}
}
