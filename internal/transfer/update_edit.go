package transfer

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

// A cardEdit is an entry for the SQL function reimport_edits.
type cardEdit struct {
	ID           int64          `json:"id"`
	Patch        map[string]any `json:"patch,omitempty"`
	Fields       map[string]any `json:"fields,omitempty"`
	AddLabels    []int64        `json:"add_labels,omitempty"`
	RemoveLabels []int64        `json:"remove_labels,omitempty"`
	AddUsers     []int64        `json:"add_users,omitempty"`
	RemoveUsers  []int64        `json:"remove_users,omitempty"`
	Names        []string       `json:"names,omitzero"` // all that the card is to have, if any assignee changes
	LeftAt       *time.Time     `json:"left_at,omitempty"`
	FinishedAt   *time.Time     `json:"finished_at,omitempty"`
	Visits       []visitRow     `json:"visits,omitempty"`
}

// edit needs the card's texts in place. It adds new comments to the batch, and leaves files and links to others.
func (w *updateWriter) edit(to *batch, m *merge) cardEdit {
	card, e := &w.board.Cards[m.index], cardEdit{ID: m.id, Patch: map[string]any{}, Fields: map[string]any{}}
	for _, name := range m.taken {
		switch kind, subject := facts.Split(name); kind {
		case facts.Title:
			e.Patch[kind] = card.Title
		case facts.Description:
			e.Patch[kind] = w.loader.withIDs(card.Description)
		case facts.Blocked:
			e.Patch[kind], e.Patch["blocked_reason"] = m.given[name] != "", card.BlockedReason
		case facts.Column:
			e.LeftAt, e.Visits = w.laterVisits(card, m.here.Visit, m.here.KnownUntil)
		case facts.Finished:
			w.editFinish(&e, card, m.here)
		case facts.Label:
			w.editLabel(&e, card, w.parts.ids[name], m.given[name] != "")
		case facts.Assignee:
			w.editAssignee(&e, m, subject)
		case facts.Field:
			id := w.parts.ids[name]
			e.Fields[strconv.FormatInt(id, 10)] = w.parts.fields[id].stored(w.valueGiven(m, name))
		default:
			if slices.Contains(singleFacts, name) && kind != facts.Parent {
				e.Patch[kind] = facts.Short(card.Values)[kind]
			}
		}
	}
	for at, name := range w.source.CommentNames(card) {
		if m.takes(name) {
			to.comments = append(to.comments, w.loader.commentRow(m.id, card.Comments[at]))
		}
	}
	return e
}

// editLabel keeps a label that the file has under another name now, as it has here.
func (w *updateWriter) editLabel(e *cardEdit, card *draft.Card, id int64, isWanted bool) {
	if isWanted {
		e.AddLabels = append(e.AddLabels, id)
	} else if !slices.ContainsFunc(card.Labels, func(label int) bool { return w.loader.labelIDs[label] == id }) {
		e.RemoveLabels = append(e.RemoveLabels, id)
	}
}

// editAssignee likewise keeps a user whom another of the card's names is matched to.
func (w *updateWriter) editAssignee(e *cardEdit, m *merge, name string) {
	if e.Names == nil {
		e.Names = append([]string{}, m.here.Names...)
	}
	user := w.userNamed(name)
	switch isWanted := m.given[facts.Name(facts.Assignee, name)] != ""; {
	case isWanted && user == 0:
		e.Names = append(e.Names, name)
	case isWanted:
		e.AddUsers = append(e.AddUsers, user)
	default:
		e.Names = slices.DeleteFunc(e.Names, func(other string) bool { return other == name })
		if !slices.ContainsFunc(w.board.Cards[m.index].Assignees, func(p draft.Person) bool { return w.userNamed(p.Name) == user }) {
			e.RemoveUsers = append(e.RemoveUsers, user)
		}
	}
}

// laterVisits continues a card's history here with the file's. It returns when the present stay ends, and those that follow.
// Times here that were guesses, such as that of the last import, give way to the file's dates.
func (w *updateWriter) laterVisits(card *draft.Card, present visitRow, knownUntil time.Time) (leftAt *time.Time, later []visitRow) {
	since := *cmp.Or(present.LeftAt, &present.EnteredAt)
	continues := func(v visitRow) bool { // the present stay
		return len(later) == 0 && v.ColumnID == present.ColumnID && (present.LeftAt == nil || v.LeftAt != nil)
	}
	var last visitRow
	for _, v := range card.Visits {
		last = visitRow{w.loader.columnIDs[v.Column], v.EnteredAt, v.LeftAt, api.OrNull(v.By.UserID), api.OrNull(v.By.Name), v.HistoryMissing, v.EntryUnknown}
		isLater := len(later) > 0 || v.EnteredAt.After(since) || v.EnteredAt.After(knownUntil) && !w.isGuess(v)
		if isLater && !continues(last) {
			later = append(later, last)
		}
	}
	if len(later) > 0 {
		return &later[0].EnteredAt, later
	}
	if last.LeftAt != nil && last.LeftAt.Before(since) {
		last.LeftAt = &since
	}
	if continues(last) { // so it has only been archived
		return last.LeftAt, nil
	}
	// The file dates the move before what is known here, as one with only days, or only a creation date, does.
	if !w.isGuess(*card.LastVisit()) && knownUntil.Sub(last.EnteredAt) <= wholeDay {
		since = knownUntil
	}
	last.EntryUnknown = last.EntryUnknown || since.Sub(last.EnteredAt) > wholeDay
	last.EnteredAt, last.HistoryMissing = since, true
	return &since, []visitRow{last}
}
