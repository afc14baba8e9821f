package transfer

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

// A merge is what becomes of one of the file's cards.
type merge struct {
	index         int
	id            int64
	isNew, isGone bool
	adopted       bool        // what its last file said is not known
	isDated       bool        // this file and the last both say when it last changed
	isStale       bool        // and this one is the older
	last, given   facts.Facts // by the last file, and by this one
	changed       []string
	here          *cardHere // nil unless the file has changed the card
	taken, kept   []string  // of the changes: those to make, and those to what was changed here too
	unlinked      bool      // a parent or a link is still to be made
	comments      []string  // see update.comment
}

func (m *merge) takes(name string) bool { return slices.Contains(m.taken, name) }

// A cardHere is a row of the SQL function cards_to_compare.
type cardHere struct {
	cardfield.Values

	ID          int64          `json:"id"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Fields      map[string]any `json:"fields"`
	ParentID    int64          `json:"parent_id"`
	Names       []string       `json:"names"`
	Visit       visitRow       `json:"visit"`
	KnownUntil  time.Time      `json:"known_until"`  // the last time in its history that is not a guess
	KnownBefore time.Time      `json:"known_before"` // the same, before its last visit
	LabelIDs    []int64        `json:"label_ids"`
	AssigneeIDs []int64        `json:"assignee_ids"`
	Links       []linkHere     `json:"links"`
	Files       []fileHere     `json:"files"`
	Comments    []string       `json:"comments"`
	Changed     []string       `json:"changed"`
}

type linkHere struct {
	Kind    string `json:"kind"`
	OtherID int64  `json:"other_id"`
}

type fileHere struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}

func (f fileHere) number() int64 { return facts.FileNumber(f.Name, f.Size) }

type visitRow struct {
	ColumnID       int64      `json:"column_id"`
	EnteredAt      time.Time  `json:"entered_at"`
	LeftAt         *time.Time `json:"left_at"`
	MovedBy        *int64     `json:"moved_by"`
	MovedByName    *string    `json:"moved_by_name"`
	HistoryMissing bool       `json:"history_missing"`
	EntryUnknown   bool       `json:"entry_unknown"`
}

// compare reads only those of the board's cards that the file has changed.
func (u *update) compare(ctx context.Context, q *dbgen.Queries, indexes []int) ([]*merge, error) {
	keys := api.Map(indexes, func(i int) string { return u.source.Keys[i] })
	rows, err := q.ReimportFacts(ctx, dbgen.ReimportFactsParams{BoardID: u.boardID, Keys: keys})
	if err != nil {
		return nil, err
	}
	remembered := make(map[string]dbgen.ReimportFactsRow, len(rows))
	for _, row := range rows {
		remembered[row.Key] = row
	}
	merges, changed, wanted := make([]*merge, len(indexes)), map[int64]*merge{}, dbgen.ReimportCompareParams{BoardID: u.boardID}
	for at, index := range indexes {
		m, err := u.startMerge(index, remembered[keys[at]])
		if err != nil {
			return nil, err
		}
		if merges[at] = m; len(m.changed) > 0 {
			m.isGone, changed[m.id], wanted.CardIDs = true, m, append(wanted.CardIDs, m.id) // until it is found
		}
		if m.adopted {
			wanted.AdoptedIDs = append(wanted.AdoptedIDs, m.id)
		}
	}
	cards, err := q.ReimportCompare(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for _, row := range cards {
		var here cardHere
		if err := json.Unmarshal(row, &here); err != nil {
			return nil, err
		}
		m := changed[here.ID]
		m.here, m.isGone = &here, false
		if err := u.board.WithTexts(&u.board.Cards[m.index], func() { u.decide(m) }); err != nil {
			return nil, err
		}
	}
	return merges, nil
}

// singleFacts are those that a card has at most one of.
var singleFacts = slices.Concat([]string{facts.Description, facts.Parent},
	slices.DeleteFunc(cardfield.Names(), func(name string) bool { return name == "blocked_reason" }))

// startMerge finds what the file has changed. The row is empty for a card that no file is remembered to have had.
func (u *update) startMerge(index int, row dbgen.ReimportFactsRow) (*merge, error) {
	key := u.source.Keys[index]
	m := &merge{index: index, id: row.CardID, isGone: u.known.gone[key], last: facts.Facts{}}
	if err := u.board.WithTexts(&u.board.Cards[index], func() { m.given = u.source.Of(index) }); err != nil || m.isGone {
		return m, err
	}
	if row.CardID != 0 {
		if err := json.Unmarshal(row.Facts, &m.last); err != nil {
			return nil, err
		}
	} else if m.id = u.known.ids[key]; m.id != 0 {
		m.adopted = true
		for _, name := range singleFacts {
			m.last[name] = "unknown"
		}
	} else {
		m.isNew = true
		return m, nil
	}
	age, isDated := facts.CompareAge(m.given, m.last)
	m.isDated, m.isStale = isDated, isDated && age < 0
	for name, value := range m.last {
		if m.given[name] == "" && u.leavesOut(name, value) {
			m.given[name] = value
		}
	}
	if m.changed = facts.Changed(m.last, m.given); m.isStale {
		m.isStale, m.changed = len(m.changed) > 1, nil // it is worth a warning if more than its date differs
	}
	return m, nil
}

// decide is the three-way merge: a change is made only to what is still as the last file gave it.
func (u *update) decide(m *merge) {
	for _, name := range m.changed {
		kind, _ := facts.Split(name)
		untouched := u.holds(m, name, m.last[name])
		if m.adopted && kind != facts.Comment {
			untouched = !slices.Contains(m.here.Changed, kind)
		}
		switch {
		case kind == facts.Finished:
			u.decideFinish(m)
		case u.holds(m, name, m.given[name]):
		case untouched && u.canTake(m, name):
			m.taken = append(m.taken, name)
		default:
			m.kept = append(m.kept, name)
		}
	}
}

// holds reports whether a fact has this value on the board.
func (u *update) holds(m *merge, name, value string) bool {
	here, isWanted := m.here, value != ""
	switch kind, subject := facts.Split(name); kind {
	case facts.AsOf: // which is only remembered
		return true
	case facts.Title:
		return facts.Digest(here.Title) == value
	case facts.Description:
		return facts.Digest(draft.Relink(here.Description, here.fileNumber)) == value
	case facts.Column:
		column, isArchived := facts.Place(value)
		return u.parts.ids[facts.Name(kind, column)] == here.Visit.ColumnID && isArchived == (here.Visit.LeftAt != nil)
	case facts.Parent:
		return isWanted == (here.ParentID != 0) && u.known.keys[here.ParentID] == value
	case facts.Label:
		return slices.Contains(here.LabelIDs, u.parts.ids[name]) == isWanted
	case facts.Assignee:
		return (slices.Contains(here.Names, subject) || slices.Contains(here.AssigneeIDs, u.userNamed(subject))) == isWanted
	case facts.Field:
		return facts.Digest(facts.Text(u.valueHere(m, name))) == value
	case facts.Comment:
		return (m.adopted && slices.Contains(here.Comments, u.comment(m, name).Body)) == isWanted
	case facts.File:
		return slices.ContainsFunc(here.Files, func(f fileHere) bool { return facts.FileName(f.number()) == name }) == isWanted
	default:
		if isLink(kind) {
			return slices.Contains(here.Links, linkHere{kind, u.known.ids[subject]}) == isWanted
		}
		return facts.OfShort(here.Values)[name] == value
	}
}

// canTake is false where the change needs something that was deleted here, or a field cannot hold it.
func (u *update) canTake(m *merge, name string) bool {
	switch kind, subject := facts.Split(name); {
	case m.given[name] == "":
		return true
	case kind == facts.Label:
		return !u.parts.isDeleted(name)
	case kind == facts.Field:
		field, known := u.parts.fields[u.parts.ids[name]]
		return !u.parts.isDeleted(name) && (!known || field.stored(u.valueGiven(m, name)) != nil)
	case kind == facts.Parent:
		return !u.known.gone[m.given[name]]
	default:
		return !isLink(kind) || !u.known.gone[subject]
	}
}

func isLink(kind string) bool { return slices.Contains(cardfield.LinkKinds, kind) }

// fileNumber leaves alone the id of a file that is not the card's.
func (c *cardHere) fileNumber(id int64) int64 {
	if at := slices.IndexFunc(c.Files, func(f fileHere) bool { return f.ID == id }); at >= 0 {
		return c.Files[at].number()
	}
	return id
}

// userNamed is zero for a name that is nobody's. See facts.AssigneeName for the empty one.
func (u *update) userNamed(name string) int64 {
	if name == "" {
		return u.owner
	}
	return u.parts.people[name].UserID
}

func (u *update) valueHere(m *merge, name string) any {
	return m.here.Fields[strconv.FormatInt(u.parts.ids[name], 10)]
}

func (u *update) valueGiven(m *merge, name string) any {
	for field, value := range u.board.Cards[m.index].Fields {
		if facts.Named(facts.Field, field) == name {
			return value
		}
	}
	return nil
}

// comment needs the card's texts in place.
func (u *update) comment(m *merge, name string) draft.Comment {
	card := &u.board.Cards[m.index]
	if m.comments == nil {
		m.comments = u.source.CommentNames(card)
	}
	return card.Comments[slices.Index(m.comments, name)]
}
