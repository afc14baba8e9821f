// Package vikunja reads the data.json of Vikunja's export, which has all of a user's projects.
package vikunja

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/kanban"
)

// Read reads UTF-8 text to its end.
func Read(text io.Reader, files kanban.Files, choices draft.Choices) (*draft.Board, error) {
	projects, warnings, err := decode(text)
	if err != nil {
		return nil, err
	}
	projects = slices.DeleteFunc(projects, func(p project) bool { return len(p.Tasks)+len(p.Buckets) == 0 })
	candidates := make([]draft.Candidate, len(projects))
	for i, p := range projects {
		candidates[i] = draft.Candidate{Name: p.Title, Size: int64(len(p.Tasks))}
	}
	chosen, offer, err := choices.Choose(candidates)
	if err != nil {
		return nil, err
	}
	p := projects[chosen]
	c := converter{Builder: kanban.New(p.Title, markdown(p.Description), choices), files: files, prefix: p.Identifier}
	c.Warnings = warnings
	c.NoteOffer(offer)
	if err := c.addProject(p); err != nil {
		return nil, err
	}
	return c.Finish(), nil
}

type converter struct {
	*kanban.Builder

	files  kanban.Files
	prefix string // of its tasks' keys
}

func id(number int64) string { return strconv.FormatInt(number, 10) }

// kanbanView is the first that has buckets. Before there were views, it is zero, as every bucket's is.
func kanbanView(p project) view {
	kanban.SortBy(p.Views, func(v view) float64 { return v.Position })
	for _, v := range p.Views {
		if slices.ContainsFunc(p.Buckets, func(b bucket) bool { return b.ViewID == v.ID }) {
			return v
		}
	}
	if len(p.Buckets) > 0 {
		return view{ID: p.Buckets[0].ViewID, DoneBucketID: p.DoneBucketID}
	}
	return view{}
}

func (c *converter) addProject(p project) error {
	shown := kanbanView(p)
	buckets := slices.DeleteFunc(p.Buckets, func(b bucket) bool { return b.ViewID != shown.ID })
	if len(buckets) == 0 {
		buckets = []bucket{{Title: "To do"}}
	}
	kanban.SortBy(buckets, func(b bucket) float64 { return b.Position })
	for _, b := range buckets {
		done := b.IsDone || b.ID != 0 && b.ID == shown.DoneBucketID
		if err := c.AddList(kanban.List{ID: id(b.ID), Name: b.Title, Done: done, Limit: b.Limit, HardLimit: true}); err != nil {
			return err
		}
	}

	bucketOf, positionOf := placements(p.TaskBuckets, shown), placements(p.Positions, shown)
	kanban.SortBy(p.Tasks, func(t task) float64 { return cmp.Or(positionOf[t.ID].Position, t.Position) })
	for _, t := range p.Tasks {
		if err := c.AddCard(c.convert(t, id(cmp.Or(bucketOf[t.ID].BucketID, t.BucketID, buckets[0].ID)))); err != nil {
			return err
		}
	}
	return nil
}

func placements(all []placement, in view) map[int64]placement {
	byTask := map[int64]placement{}
	for _, p := range all {
		if p.ViewID == in.ID {
			byTask[p.TaskID] = p
		}
	}
	return byTask
}

var priorities = map[int64]string{1: "low", 2: "medium", 3: "high", 4: "urgent", 5: "urgent"}

func (c *converter) convert(t task, list string) kanban.Card {
	converted := kanban.Card{
		Card: draft.Card{Number: t.Index, Key: id(t.ID), Title: t.Title, Description: markdown(t.Description), CreatedAt: t.Created.Time},
		Past: kanban.Past{List: list, Creator: c.person(t.CreatedBy), LastActivity: t.Updated.Time, Finished: t.Done},
		ID:   id(t.ID), Start: t.Start.Time, Due: cmp.Or(t.Due.Time, t.End.Time),
	}
	if t.Done { // a task that repeats keeps the date, and opens again
		converted.FinishedAt = t.DoneAt.Time
	}
	if c.prefix != "" && t.Index > 0 {
		converted.Key = c.prefix + "-" + id(t.Index)
	}
	if priority := priorities[t.Priority]; priority != "" {
		converted.Priority = &priority
	}
	if !t.Due.IsZero() && !t.End.IsZero() {
		converted.Values = append(converted.Values, kanban.Value{Name: "End", Type: "date", Value: c.Day(t.End.Time)})
	}
	if t.PercentDone > 0 {
		converted.Values = append(converted.Values, kanban.Value{Name: "Percent done", Type: "number", Value: math.Round(100 * t.PercentDone)})
	}
	c.addDetails(t, &converted)
	relate(t, &converted)
	if t.RepeatAfter > 0 || len(t.Reminders) > 0 {
		c.Warn(t.Title, "Reminders and repeats were left out.")
	}
	return converted
}

func (c *converter) person(u user) draft.Person { return c.Person(u.Name, u.Username, u.Email) }

func (c *converter) addDetails(t task, converted *kanban.Card) {
	for _, l := range t.Labels {
		converted.Labels = append(converted.Labels, c.LabelIndex(l.Title, l.Color))
	}
	for _, u := range t.Assignees {
		converted.Assignees = append(converted.Assignees, c.person(u))
	}
	for _, m := range t.Comments {
		converted.Comments = append(converted.Comments, draft.Comment{Body: markdown(m.Text), By: c.person(m.Author), CreatedAt: m.Created.Time})
	}
	for _, a := range t.Attachments {
		converted.Files = append(converted.Files, kanban.File{ID: id(a.ID), Attachment: draft.Attachment{
			Name: a.File.Name, Cover: a.ID == t.CoverID, By: c.person(a.CreatedBy), CreatedAt: a.Created.Time, Content: c.files[id(a.File.ID)],
		}})
	}
}

// Each relation is listed at both ends, so one of its two names is enough.
var linkKinds = map[string]draft.LinkKind{
	"blocked": draft.BlockedBy, "duplicateof": draft.DuplicateOf, "related": draft.Related, "follows": draft.Related, "copiedfrom": draft.Related,
}

func relate(t task, converted *kanban.Card) {
	for _, name := range slices.Sorted(maps.Keys(t.Related)) {
		for _, other := range t.Related[name] {
			switch {
			case name == "parenttask" && converted.ParentID == "":
				converted.ParentID = id(other.ID)
			case name == "parenttask" || linkKinds[name] != "":
				converted.Relations = append(converted.Relations, kanban.Relation{Kind: cmp.Or(linkKinds[name], draft.Related), ID: id(other.ID)})
			}
		}
	}
}
