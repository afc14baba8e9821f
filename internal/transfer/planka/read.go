package planka

import (
	"cmp"
	"io"
	"math"
	"regexp"
	"slices"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

// Read reads a snapshot to its end.
func Read(text io.Reader, files kanban.Files, choices draft.Choices) (*draft.Board, error) {
	s, warnings, err := decode(text)
	if err != nil {
		return nil, err
	}
	c := converter{Builder: kanban.New(s.Name, "", choices), files: files}
	c.Warnings = warnings
	if err := c.addLists(s.Lists); err != nil {
		return nil, err
	}
	c.index(s)
	kanban.SortBy(s.Cards, func(source card) float64 { return source.Position })
	for _, source := range s.Cards {
		if err := c.AddCard(c.convert(source)); err != nil {
			return nil, err
		}
	}
	return c.Finish(), nil
}

func decode(text io.Reader) (s snapshot, warnings draft.Warnings, err error) {
	d := jsonfile.NewDecoder(text, jsonfile.Format{Tool: "Planka", Advice: "Fetch it from Planka again.", EntryMegabytes: 4})
	_, err = d.Decode(jsonfile.Fields{
		"name":              d.Into(&s.Name),
		"users":             jsonfile.Collect(d, &s.Users, draft.MaxItems, nil),
		"lists":             jsonfile.Collect(d, &s.Lists, draft.MaxColumns, nil),
		"labels":            jsonfile.Collect(d, &s.Labels, draft.MaxItems, nil),
		"cards":             jsonfile.Collect(d, &s.Cards, draft.MaxCards, nil),
		"cardMemberships":   jsonfile.Collect(d, &s.Members, draft.MaxItems, nil),
		"cardLabels":        jsonfile.Collect(d, &s.CardLabels, draft.MaxItems, nil),
		"taskLists":         jsonfile.Collect(d, &s.TaskLists, draft.MaxItems, nil),
		"tasks":             jsonfile.Collect(d, &s.Tasks, draft.MaxItems, nil),
		"attachments":       jsonfile.Collect(d, &s.Attachments, draft.MaxAttachments, nil),
		"customFields":      jsonfile.Collect(d, &s.Fields, draft.MaxItems, nil),
		"customFieldValues": jsonfile.Collect(d, &s.Values, draft.MaxItems, nil),
		"comments":          jsonfile.Collect(d, &s.Comments, maxRecords, nil),
		"actions":           jsonfile.Collect(d, &s.Actions, maxRecords, nil),
	})
	return s, d.Warnings, err
}

type converter struct {
	*kanban.Builder

	files     kanban.Files
	listTypes map[string]string
	people    map[string]draft.Person
	fields    map[string]string // names, by id
	// By their card's id. A task may be under its list's.
	members, labels  map[string][]pairing
	taskLists, tasks map[string][]task
	attachments      map[string][]attachment
	values           map[string][]value
	actions          map[string][]action
}

// isAway is true of the archive and the trash, which are lists in Planka and no columns here.
func (c *converter) isAway(list string) bool {
	return c.listTypes[list] == "archive" || c.listTypes[list] == "trash"
}

func (c *converter) addLists(lists []list) error {
	kanban.SortBy(lists, func(l list) float64 { return l.Position })
	c.listTypes = map[string]string{}
	for _, l := range lists {
		if c.listTypes[l.ID] = l.Type; c.isAway(l.ID) {
			continue
		}
		if err := c.AddList(kanban.List{ID: l.ID, Name: l.Name, Done: l.Type == "closed"}); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) index(s snapshot) {
	c.people, c.fields = map[string]draft.Person{}, map[string]string{}
	for _, u := range s.Users {
		c.people[u.ID] = c.Person(u.Name, u.Username, u.Email)
	}
	for _, l := range s.Labels {
		c.AddLabel(l.ID, l.Name, l.Color)
	}
	for _, f := range s.Fields {
		c.fields[f.ID] = f.Name
	}
	kanban.SortBy(s.TaskLists, func(t task) float64 { return t.Position })
	kanban.SortBy(s.Tasks, func(t task) float64 { return t.Position })
	slices.Reverse(s.Actions) // the API gives the newest first
	ofCard := func(p pairing) string { return p.CardID }
	c.members, c.labels = kanban.GroupBy(s.Members, ofCard), kanban.GroupBy(s.CardLabels, ofCard)
	c.taskLists = kanban.GroupBy(s.TaskLists, func(t task) string { return t.CardID })
	c.tasks = kanban.GroupBy(s.Tasks, func(t task) string { return cmp.Or(t.ListID, t.CardID) })
	c.attachments = kanban.GroupBy(s.Attachments, func(a attachment) string { return a.CardID })
	c.values = kanban.GroupBy(s.Values, func(v value) string { return v.CardID })
	c.actions = kanban.GroupBy(append(s.Actions, s.Comments...), func(a action) string { return a.CardID })
}

var mention = regexp.MustCompile(`@\[([^\]]*)\]\(\d+\)`)

func (c *converter) convert(source card) kanban.Card {
	converted := kanban.Card{
		Card: draft.Card{Key: source.ID, Title: source.Name, Description: source.Description, CreatedAt: source.CreatedAt.Time, ChangedAt: source.UpdatedAt.Time},
		Past: c.past(source), ID: source.ID, Due: source.Due.Time, Checklists: c.checklists(source),
	}
	for _, p := range c.members[source.ID] {
		converted.Assignees = append(converted.Assignees, c.people[p.UserID])
	}
	for _, p := range c.labels[source.ID] {
		converted.LabelIDs = append(converted.LabelIDs, p.LabelID)
	}
	for _, a := range c.actions[source.ID] {
		if text := cmp.Or(a.Text, a.Data.Text); text != "" {
			converted.Comments = append(converted.Comments,
				draft.Comment{Body: mention.ReplaceAllString(text, "@$1"), By: c.people[a.UserID], CreatedAt: a.CreatedAt.Time})
		}
	}
	for _, v := range c.values[source.ID] {
		converted.Values = append(converted.Values, kanban.Value{Name: c.fields[v.FieldID], Type: "text", Value: v.Content})
	}
	if seconds := source.Stopwatch.Seconds; seconds > 0 {
		converted.Values = append(converted.Values, kanban.Value{Name: "Hours spent", Type: "number", Value: math.Round(seconds/36) / 100})
	}
	for _, a := range c.attachments[source.ID] {
		if a.Type == "link" {
			converted.Addresses = append(converted.Addresses, kanban.Address{Name: a.Name, URL: a.Data.URL})
			continue
		}
		file := kanban.File{ID: a.ID, URL: cmp.Or(a.Data.URL, a.URL), Attachment: draft.Attachment{
			Name: a.Name, Cover: a.ID == source.CoverID, By: c.people[a.CreatorID], CreatedAt: a.CreatedAt.Time,
		}}
		if a.Copied {
			file.Content = c.files[a.ID]
		}
		converted.Files = append(converted.Files, file)
	}
	return converted
}

func (c *converter) checklists(source card) (lists []kanban.Checklist) {
	owners := c.taskLists[source.ID]
	if len(c.tasks[source.ID]) > 0 {
		owners = []task{{ID: source.ID, Name: "Tasks"}}
	}
	for _, owner := range owners {
		list := kanban.Checklist{Name: owner.Name}
		for _, t := range c.tasks[owner.ID] {
			list.Items = append(list.Items, kanban.Item{Markdown: draft.Literal(t.Name), Done: t.Completed})
		}
		delete(c.tasks, owner.ID)
		lists = append(lists, list)
	}
	return lists
}

func (c *converter) past(source card) kanban.Past {
	past := kanban.Past{
		List: source.ListID, Creator: c.people[source.CreatorID], LastActivity: cmp.Or(source.ListChangedAt.Time, source.UpdatedAt.Time),
		Finished: source.IsClosed || source.Completed || source.CompletedOld,
	}
	before := "" // the last list that it was in
	for _, a := range c.actions[source.ID] {
		event := kanban.Event{At: a.CreatedAt.Time, By: c.people[a.UserID], From: a.Data.From.ID, To: cmp.Or(a.Data.To.ID, a.Data.List.ID)}
		switch {
		case a.Type == "createCard":
			event.Kind = kanban.Created
		case a.Type != "moveCard":
			continue
		case c.isAway(event.To):
			event.Kind = kanban.Archived
		case c.isAway(event.From):
			past.Events = append(past.Events, kanban.Event{Kind: kanban.Restored, At: event.At, By: event.By})
			event.Kind, event.From = kanban.Moved, before
		default:
			event.Kind = kanban.Moved
		}
		for _, list := range []string{event.From, event.To} {
			if c.HasList(list) {
				before = list
			}
		}
		past.Events = append(past.Events, event)
	}
	if c.isAway(source.ListID) {
		past.List, past.Archived, past.ArchivedAt = cmp.Or(source.PrevListID, before), true, source.ListChangedAt.Time
	}
	if past.Finished && c.listTypes[past.List] != "closed" {
		past.LastActivity = kanban.Latest(past.LastActivity, source.UpdatedAt.Time)
	} else if c.listTypes[source.ListID] == "closed" {
		past.Finished, past.FinishedAt = true, source.ListChangedAt.Time
	}
	return past
}
