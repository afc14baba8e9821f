package transfer

import (
	"cmp"
	"slices"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

const (
	mostChangesListed = 200
	mostKeptListed    = 1000
	longestShown      = 200
)

// ImportUpdate says what a newer export does to its board. Each of the file's cards is added, updated, unchanged or gone.
type ImportUpdate struct {
	Added      int            `json:"added" example:"4"`
	Updated    int            `json:"updated" example:"9"`
	Unchanged  int            `json:"unchanged" example:"56"`
	Gone       int            `json:"gone" doc:"Cards that have been deleted here, or moved to another board. They do not come back."`
	Absent     int            `json:"absent" doc:"Cards of earlier files that this one lacks. They stay."`
	Comments   int            `json:"comments" doc:"New ones, on any card"`
	Files      int            `json:"files" doc:"Likewise"`
	Conflicts  int            `json:"conflicts" doc:"Changes that are not made, since the same thing was changed or deleted here"`
	NewColumns []string       `json:"new_columns"`
	NewLabels  []string       `json:"new_labels"`
	NewFields  []string       `json:"new_fields"`
	Changes    []ImportChange `json:"changes" doc:"The first 200 that are made"`
	Kept       []ImportChange `json:"kept" doc:"The first 1,000 conflicts"`
}

// An ImportChange is one thing that a newer export says differently.
type ImportChange struct {
	CardID int64  `json:"card_id,omitempty" doc:"Missing for a card that is yet to be added"`
	Key    string `json:"key,omitempty" example:"ABC-123" doc:"In the file"`
	Title  string `json:"title" example:"Fix the footer"`
	Field  string `json:"field" example:"due_date" doc:"card for a new card, field for a custom field, comment, finished for a finish date, or as the card's history names it"`
	Name   string `json:"name,omitempty" doc:"A custom field's"`
	Here   string `json:"here" example:"2027-03-12" doc:"Before the import, shortened. Empty for none."`
	File   string `json:"file" example:"2027-03-19"`
}

func newReport() ImportUpdate {
	return ImportUpdate{NewColumns: []string{}, NewLabels: []string{}, NewFields: []string{}, Changes: []ImportChange{}, Kept: []ImportChange{}}
}

func (u *update) describeParts() {
	for i, column := range u.board.Columns {
		if u.lacksColumn(u.parts, i) && column.DeletedAt == nil {
			u.report.NewColumns = append(u.report.NewColumns, column.Name)
		}
	}
	for _, label := range u.board.Labels {
		if u.parts.ids[facts.Named(facts.Label, label.Name)] == 0 {
			u.report.NewLabels = append(u.report.NewLabels, label.Name)
		}
	}
	for _, field := range u.board.Fields {
		if u.parts.ids[facts.Named(facts.Field, field.Name)] == 0 {
			u.report.NewFields = append(u.report.NewFields, field.Name)
		}
	}
}

// count adds a card to the report.
func (u *update) count(m *merge) {
	r, card := &u.report, &u.board.Cards[m.index]
	switch {
	case m.isNew:
		r.Added, r.Comments, r.Files = r.Added+1, r.Comments+len(card.Comments), r.Files+len(u.source.Files(m.index))
		u.list(&r.Changes, mostChangesListed, m, []string{"card"})
		u.warnOfLosses(m)
	case m.isGone:
		r.Gone++
	case len(m.taken) > 0:
		r.Updated++
	default:
		r.Unchanged++
	}
	for _, name := range m.taken {
		if kind, _ := facts.Split(name); kind == facts.Comment {
			r.Comments++
		} else if kind == facts.File {
			r.Files++
		}
	}
	for _, name := range m.kept {
		if kind, _ := facts.Split(name); kind == facts.Field && !u.parts.isDeleted(name) && !u.canTake(m, name) {
			u.board.Warnings.AddFor("card", card.Title, "Values that the type of their field cannot hold were left out, and are listed as conflicts.")
			break
		}
	}
	u.warnOfDates(m)
	r.Conflicts += len(m.kept)
	u.list(&r.Changes, mostChangesListed, m, m.taken)
	u.list(&r.Kept, mostKeptListed, m, m.kept)
}

func (u *update) warnOfLosses(m *merge) {
	for name := range m.given {
		if !u.canTake(m, name) {
			u.board.Warnings.AddFor("card", u.board.Cards[m.index].Title,
				"New cards came without the labels, fields and links that were deleted here, and without values that their fields cannot hold.")
			return
		}
	}
}

func (u *update) list(to *[]ImportChange, most int, m *merge, names []string) {
	card := &u.board.Cards[m.index]
	for _, name := range names[:min(len(names), most-len(*to))] {
		change := ImportChange{CardID: m.id, Key: card.Key, Title: draft.Shorten(card.Title, longestShown)}
		// A text that cannot be read now has been read to be compared, and is only missing from the list.
		_ = u.board.WithTexts(card, func() { u.word(m, name, &change) })
		change.Here, change.File = draft.Shorten(change.Here, longestShown), draft.Shorten(change.File, longestShown)
		*to = append(*to, change)
	}
}

// word fills in what a change is about.
func (u *update) word(m *merge, name string, c *ImportChange) {
	card, here := &u.board.Cards[m.index], m.here
	kind, subject := facts.Split(name)
	member := func(text string) { // of a set, which one side has
		if m.given[name] != "" {
			c.File = text
		} else {
			c.Here = text
		}
	}
	switch c.Field = kind; kind {
	case "card":
		c.File = u.placeGiven(card)
	case facts.Title:
		c.Here, c.File = here.Title, card.Title
	case facts.Description:
		c.Here, c.File = fromDifference(here.Description, card.Description)
	case facts.Column:
		c.Here, c.File = wordPlace(u.parts.columns[here.Visit.ColumnID].Name, here.Visit.LeftAt != nil), u.placeGiven(card)
	case facts.Finished:
		const layout = "2006-01-02 15:04"
		c.File = card.LastVisit().EnteredAt.In(u.file.choices.Zone).Format(layout)
		if !here.Visit.EntryUnknown {
			c.Here = here.Visit.EnteredAt.In(u.file.choices.Zone).Format(layout)
		}
	case facts.Parent:
		if here.ParentID != 0 {
			c.Here = u.titleOf(u.known.keys[here.ParentID])
		}
		if card.Parent != nil {
			c.File = u.board.Cards[*card.Parent].Title
		}
	case facts.Label:
		if at := slices.IndexFunc(u.board.Labels, func(l draft.Label) bool { return strings.EqualFold(l.Name, subject) }); at >= 0 {
			subject = u.board.Labels[at].Name
		}
		member(cmp.Or(u.parts.labels[u.parts.ids[name]], subject))
	case facts.Assignee:
		member(cmp.Or(subject, u.file.choices.Importer.Name))
	case facts.Field:
		at := slices.IndexFunc(u.board.Fields, func(f draft.Field) bool { return facts.Named(kind, f.Name) == name })
		c.Name, c.Here, c.File = u.board.Fields[at].Name, facts.Text(u.valueHere(m, name)), facts.Text(u.valueGiven(m, name))
	case facts.Comment:
		c.File = u.comment(m, name).Body
	case facts.File:
		for _, file := range u.source.Files(m.index) {
			if facts.FileName(u.source.FileNumber(file)) == name {
				c.File = api.FileName(u.board.Attachments[file].Name)
			}
		}
	default:
		if isLink(kind) {
			member(u.titleOf(subject))
		} else {
			c.Here, c.File = wordShort(here.Values, name), wordShort(card.Values, name)
		}
	}
}

func wordShort(values cardfield.Values, name string) string {
	if name == facts.Blocked && values.BlockedReason != "" {
		return values.BlockedReason
	}
	return facts.Text(facts.Short(values)[name])
}

func (u *update) placeGiven(card *draft.Card) string {
	return wordPlace(u.board.Columns[card.LastVisit().Column].Name, card.LastVisit().LeftAt != nil)
}

func wordPlace(column string, isArchived bool) string {
	if isArchived {
		return column + " (archived)"
	}
	return column
}

// titleOf goes by the file, so it never names a card of a board that the reader may not see.
func (u *update) titleOf(key string) string {
	if at := slices.Index(u.source.Keys, key); at >= 0 {
		return u.board.Cards[at].Title
	}
	return "another card"
}

// fromDifference drops the lines that two texts start with, since only the start of each is shown.
func fromDifference(a, b string) (string, string) {
	for {
		line, rest, found := strings.Cut(a, "\n")
		other, same := strings.CutPrefix(b, line+"\n")
		if !found || !same {
			return a, b
		}
		a, b = rest, other
	}
}
