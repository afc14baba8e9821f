package sheet

import (
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A namedLink is a link to cards that may be further down.
type namedLink struct {
	role  Role
	names string // one card's, or a list
}

var linkCaptions = map[Role]string{
	BlockedBy: "Blocked by", Blocks: "Blocks", Related: "Related to", DuplicateOf: "Duplicate of", DuplicatedBy: "Duplicated by",
}

// planeLinks has the roles of Plane's relations, by type and direction. Any other is Related.
var planeLinks = map[string]Role{
	"blocked_by outgoing": BlockedBy, "blocked_by incoming": Blocks, "duplicate outgoing": DuplicateOf, "duplicate incoming": DuplicatedBy,
}

func linksIn(role Role, cell string) (links []namedLink) {
	objects := jsonObjects(cell)
	if objects == nil && !isPlaceholder(cell) {
		return []namedLink{{role, cell}}
	}
	for _, object := range objects {
		link := namedLink{role, object.text("issue")}
		if own, known := planeLinks[object.text("type")+" "+object.text("direction")]; known {
			link.role = own
		}
		links = append(links, link)
	}
	return links
}

type outlineEntry struct{ card, level int }

// placeInOutline gives a row that has a level its parent.
func (c *converter) placeInOutline(in *parsedRow) {
	if in.level == nil {
		return
	}
	for len(c.outline) > 0 && c.outline[len(c.outline)-1].level >= *in.level {
		c.outline = c.outline[:len(c.outline)-1]
	}
	if len(c.outline) > 0 {
		in.card.Parent = new(c.outline[len(c.outline)-1].card)
	}
	c.outline = append(c.outline, outlineEntry{len(c.records), *in.level})
}

// A cardIndex finds a card by its id, its key or its title, whichever names just one row.
type cardIndex [3]map[string]int

const several = -1

func (c *converter) indexCards() cardIndex {
	const byKey = 1
	index := cardIndex{{}, {}, {}}
	linked := slices.ContainsFunc(c.records, func(r record) bool { return len(r.parents)+len(r.links) > 0 })
	for i, card := range c.board.Cards {
		for kind, name := range [3]string{c.records[i].id, card.Key, card.Title} {
			if name == "" || kind != byKey && !linked {
				continue
			}
			name = reference(name)
			if _, taken := index[kind][name]; !taken {
				index[kind][name] = i
				continue
			}
			if index[kind][name] = several; kind == byKey {
				c.warn(c.records[i].line, "These rows repeat the key of an earlier row. Each became a card of its own.")
			}
		}
	}
	return index
}

func (index cardIndex) find(name string) (card int, found bool) {
	name = reference(name)
	for _, cards := range index {
		if card, found = cards[name]; found && card != several {
			return card, true
		}
	}
	return 0, false
}

// resolveReferences links cards to their parents and to each other. What it cannot find, it names in the description.
func (c *converter) resolveReferences() error {
	index, lastWithTitle := c.indexCards(), map[string]int{}
	for i, r := range c.records {
		card := &c.board.Cards[i]
		for _, name := range r.parents {
			parent, found := index.find(name)
			if !found {
				parent, found = lastWithTitle[name]
			}
			if found && card.Parent == nil {
				card.Parent = &parent
			}
		}
		if c.tool.nested {
			lastWithTitle[card.Title] = i
		}
		var lost []string
		if card.Parent == nil && len(r.parents) > 0 {
			lost = append(lost, "Parent: "+draft.Literal(strings.Join(r.parents, ", ")))
			c.warn(r.line, "Parents that are not in the file, or that could be several rows, are only named in the description.")
		}
		for _, link := range r.links {
			if names := c.link(i, link, index); names != nil {
				lost = append(lost, linkCaptions[link.role]+": "+draft.Literal(strings.Join(names, ", ")))
				c.warn(r.line, "Linked cards that are not in the file, or that could be several rows, are only named in the description.")
			}
		}
		if lost != nil {
			if err := c.board.WithTexts(card, func() { card.Description = draft.Paragraphs(card.Description, draft.Paragraphs(lost...)) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// link returns the names that it could not find.
func (c *converter) link(card int, link namedLink, index cardIndex) (lost []string) {
	names := []string{link.names}
	if _, found := index.find(link.names); !found || c.isExport() { // a title can have commas in it
		names = c.splitList(link.names)
	}
	for _, name := range names {
		if other, found := index.find(name); found { // these roles are named as the kinds of link are
			c.board.Cards[card].Links = append(c.board.Cards[card].Links, draft.Link{Kind: draft.LinkKind(link.role), Other: &other})
		} else {
			lost = append(lost, name)
		}
	}
	return lost
}

var (
	formattedID  = regexp.MustCompile(`^(\d{1,3}(?:[,.'\pZ]\d{3})+|\d+)(?:[.,]0{1,2})?$`)
	issueAddress = regexp.MustCompile(`^https?://\S+/([^/\s]+)/(?:issues|pull)/(\d+)$`)
)

// shortKey makes the address of an issue repository#12.
func shortKey(key string) string {
	if strings.HasPrefix(key, "http") {
		return issueAddress.ReplaceAllString(key, "$1#$2")
	}
	return key
}

// reference undoes what a spreadsheet does to an id that it takes for a number: 10,061 or 10061.0.
func reference(name string) string {
	if name != "" && name[0] <= '9' { // which spares most names the pattern
		if parts := formattedID.FindStringSubmatch(name); parts != nil {
			return notDigit.ReplaceAllString(parts[1], "")
		}
	}
	return strings.ToLower(shortKey(name))
}
