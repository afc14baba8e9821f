// Package wekan reads the JSON that Wekan exports for a board.
package wekan

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

// Read reads UTF-8 text to its end. Uploads are inside it, or among the files beside it.
func Read(text io.Reader, files kanban.Files, choices draft.Choices) (*draft.Board, error) {
	embedded := jsonfile.NewEmbedded(text, "file")
	e, warnings, err := decode(embedded)
	if err != nil {
		return nil, err
	}
	c := converter{Builder: kanban.New(e.Title, e.Description, choices), now: choices.Now, embedded: embedded, files: files}
	c.Warnings = warnings
	if err := c.addLists(e.Lists); err != nil {
		return nil, err
	}
	c.index(e)
	kanban.SortBy(e.Cards, func(source card) float64 { return source.Sort })
	kanban.SortBy(e.Cards, func(source card) float64 { return c.lanes[source.SwimlaneID].Sort })
	for _, source := range e.Cards {
		if err := c.AddCard(c.convert(source)); err != nil {
			return nil, err
		}
	}
	if len(e.Rules) > 0 {
		c.Warnings.Add("The board's rules were left out.")
	}
	if e.Archived {
		c.Warnings.Add("The board was archived in Wekan, and is open here.")
	}
	return c.Finish(), nil
}

type converter struct {
	*kanban.Builder

	now      time.Time
	embedded *jsonfile.Embedded
	files    kanban.Files

	// By id
	people  map[string]draft.Person
	lanes   map[string]swimlane
	fields  map[string]field
	options map[[2]string]string // and their field's
	items   map[string][]item    // their checklist's
	// By their card's id
	comments    map[string][]comment
	activities  map[string][]activity
	checklists  map[string][]checklist
	attachments map[string][]attachment
}

// addLists makes one column of the copies of a list that newer versions keep in each swimlane.
func (c *converter) addLists(lists []list) error {
	kanban.SortBy(lists, func(l list) float64 { return l.Sort })
	live := map[string]list{}
	for _, l := range lists {
		if first, repeated := live[l.Title]; repeated && !l.Archived && first.SwimlaneID != l.SwimlaneID {
			c.MergeList(l.ID, first.ID)
			continue
		} else if !l.Archived {
			live[l.Title] = l
		}
		column := kanban.List{ID: l.ID, Name: l.Title, Archived: l.Archived, ArchivedAt: l.ArchivedAt.Time}
		if l.WIPLimit.Enabled {
			column.Limit, column.HardLimit = int64(l.WIPLimit.Value), !l.WIPLimit.Soft
		}
		if err := c.AddList(column); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) index(e *export) {
	c.people, c.lanes, c.fields, c.options = map[string]draft.Person{}, map[string]swimlane{}, map[string]field{}, map[[2]string]string{}
	for _, l := range e.Labels {
		c.AddLabel(l.ID, l.Name, l.Color)
	}
	for _, u := range e.Users {
		c.people[u.ID] = c.Person(u.Profile.Fullname, u.Username, "")
	}
	for _, lane := range e.Swimlanes {
		c.lanes[lane.ID] = lane
	}
	for _, f := range e.Fields {
		c.fields[f.ID] = f
		for _, option := range f.Settings.Options {
			c.options[[2]string{f.ID, option.ID}] = option.Name
		}
	}
	kanban.SortBy(e.Checklists, func(list checklist) float64 { return list.Sort })
	c.items = kanban.GroupBy(e.Items, func(i item) string { return i.ChecklistID })
	c.comments = kanban.GroupBy(e.Comments, func(m comment) string { return m.CardID })
	c.activities = kanban.GroupBy(e.Activities, func(a activity) string { return a.CardID })
	c.checklists = kanban.GroupBy(e.Checklists, func(list checklist) string { return list.CardID })
	c.attachments = kanban.GroupBy(e.Attachments, func(a attachment) string { return a.CardID })
}

func (c *converter) convert(source card) kanban.Card {
	converted := kanban.Card{
		Card: draft.Card{Number: source.Number, Key: source.ID, Title: source.Title, Description: source.Description, CreatedAt: source.CreatedAt.Time},
		Past: c.past(source), ID: source.ID, ParentID: source.ParentID, LabelIDs: source.LabelIDs,
		Start: source.StartAt.Time, Due: source.DueAt.Time, Values: c.values(source), Checklists: c.checklistsOf(source),
	}
	for _, id := range slices.Concat(source.Assignees, source.Members) {
		converted.Assignees = append(converted.Assignees, c.people[id])
	}
	for _, m := range c.comments[source.ID] {
		converted.Comments = append(converted.Comments, draft.Comment{Body: m.Text, By: c.people[m.UserID], CreatedAt: m.CreatedAt.Time})
	}
	for _, a := range c.attachments[source.ID] {
		content := cmp.Or(c.embedded.Content(a.File), c.files[a.ID])
		converted.Files = append(converted.Files, kanban.File{
			Attachment: draft.Attachment{Name: a.Name, Cover: a.ID == source.CoverID, Content: content}, ID: a.ID, URL: a.URL,
		})
	}
	if points, err := strconv.ParseFloat(strings.Trim(string(source.Poker.Estimation), `"`), 64); err == nil && points > 0 && points <= draft.MaxEstimate {
		converted.Estimate = &points
	}
	if source.Vote.Question != "" {
		c.Warn(source.Title, "Votes were left out.")
	}
	if source.Color != "" && source.Color != "white" {
		c.Warn(source.Title, "Cards' colours were left out.")
	}
	return converted
}

var eventKinds = map[string]kanban.EventKind{
	"createCard": kanban.Created, "moveCard": kanban.Moved, "moveCardBoard": kanban.Arrived, "archivedCard": kanban.Archived, "restoredCard": kanban.Restored,
}

func (c *converter) past(source card) kanban.Past {
	lane := c.lanes[source.SwimlaneID]
	past := kanban.Past{
		List: source.ListID, Creator: c.people[source.UserID], LastActivity: source.LastActivity.Time,
		Archived: source.Archived || lane.Archived, ArchivedAt: cmp.Or(source.ArchivedAt.Time, lane.ArchivedAt.Time), Finished: source.DueComplete,
	}
	if c.hasEnded(source) {
		past.Finished, past.FinishedAt = true, source.EndAt.Time
	}
	for _, a := range c.activities[source.ID] {
		// A move between swimlanes may stay in its list.
		if kind := eventKinds[a.Type]; kind != 0 && (kind != kanban.Moved || a.ListID != a.OldListID) {
			past.Events = append(past.Events, kanban.Event{Kind: kind, At: a.CreatedAt.Time, By: c.people[a.UserID], From: a.OldListID, To: a.ListID})
		}
	}
	return past
}

// hasEnded takes an end that is still to come for a plan.
func (c *converter) hasEnded(source card) bool {
	return !source.EndAt.IsZero() && source.EndAt.Before(c.now)
}

func (c *converter) checklistsOf(source card) (lists []kanban.Checklist) {
	for _, list := range c.checklists[source.ID] {
		items := slices.Concat(list.Items, c.items[list.ID])
		delete(c.items, list.ID)
		kanban.SortBy(items, func(i item) float64 { return i.Sort })
		converted := kanban.Checklist{Name: list.Title}
		for _, i := range items {
			converted.Items = append(converted.Items, kanban.Item{Markdown: i.Title, Done: i.IsFinished})
		}
		lists = append(lists, converted)
	}
	return lists
}
