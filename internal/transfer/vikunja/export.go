package vikunja

import (
	"io"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

type project struct {
	Title, Description, Identifier string
	DoneBucketID                   int64 // before 0.24, which moved it to the views
	Views                          []view
	Buckets                        []bucket
	Tasks                          []task
	TaskBuckets, Positions         []placement
}

type view struct {
	ID           int64   `json:"id"`
	Position     float64 `json:"position"`
	DoneBucketID int64   `json:"done_bucket_id"`
}

type bucket struct {
	ID       int64   `json:"id"`
	ViewID   int64   `json:"project_view_id"`
	Title    string  `json:"title"`
	Limit    int64   `json:"limit"`
	Position float64 `json:"position"`
	IsDone   bool    `json:"is_done_bucket"` // before 0.22
}

// A placement is a task's bucket, or its position, in one view.
type placement struct {
	TaskID   int64   `json:"task_id"`
	ViewID   int64   `json:"project_view_id"`
	BucketID int64   `json:"bucket_id"`
	Position float64 `json:"position"`
}

type task struct {
	ID          int64                  `json:"id"`
	Index       int64                  `json:"index"`
	Title       string                 `json:"title"`
	Description string                 `json:"description"`
	Priority    int64                  `json:"priority"`
	Done        bool                   `json:"done"`
	PercentDone float64                `json:"percent_done"`
	RepeatAfter int64                  `json:"repeat_after"`
	BucketID    int64                  `json:"bucket_id"`       // before 0.24
	Position    float64                `json:"kanban_position"` // likewise
	CoverID     int64                  `json:"cover_image_attachment_id"`
	DoneAt      kanban.Time            `json:"done_at"`
	Start       kanban.Time            `json:"start_date"`
	End         kanban.Time            `json:"end_date"`
	Due         kanban.Time            `json:"due_date"`
	Created     kanban.Time            `json:"created"`
	Updated     kanban.Time            `json:"updated"`
	CreatedBy   user                   `json:"created_by"`
	Assignees   []user                 `json:"assignees"`
	Labels      []label                `json:"labels"`
	Related     map[string][]reference `json:"related_tasks"`
	Comments    []comment              `json:"comments"`
	Attachments []attachment           `json:"attachments"`
	Reminders   []jsonfile.Ignored     `json:"reminders"`
}

type reference struct {
	ID int64 `json:"id"`
}

type user struct {
	Name     string `json:"name"`
	Username string `json:"username"`
	Email    string `json:"email"`
}

type label struct {
	Title string `json:"title"`
	Color string `json:"hex_color"`
}

type comment struct {
	Text    string      `json:"comment"`
	Author  user        `json:"author"`
	Created kanban.Time `json:"created"`
}

type attachment struct {
	ID        int64       `json:"id"`
	CreatedBy user        `json:"created_by"`
	Created   kanban.Time `json:"created"`
	File      struct {
		ID   int64  `json:"id"`
		Name string `json:"name"`
	} `json:"file"`
}

func (t task) parts() int {
	count := 3 + len(t.Assignees) + len(t.Labels) + len(t.Comments) + len(t.Attachments) // a task is large, and every project's are held
	for _, others := range t.Related {
		count += 1 + len(others)
	}
	return count
}

// decode flattens projects inside projects, and inside the namespaces of versions before 0.21.
func decode(text io.Reader) (projects []project, warnings draft.Warnings, err error) {
	d := jsonfile.NewDecoder(text, jsonfile.Format{
		Tool: "Vikunja", Advice: "In Vikunja's settings, choose “Export your Vikunja data”, and import the zip.", EntryMegabytes: 4,
	})
	var readProject func() error
	readProject = jsonfile.Append(d, &projects, draft.MaxCandidates, func(p *project) jsonfile.Fields {
		return jsonfile.Fields{
			"title": d.Into(&p.Title), "description": d.Into(&p.Description), "identifier": d.Into(&p.Identifier), "done_bucket_id": d.Into(&p.DoneBucketID),
			"views":          jsonfile.Collect(d, &p.Views, draft.MaxColumns, nil),
			"buckets":        jsonfile.Collect(d, &p.Buckets, draft.MaxColumns, nil),
			"tasks":          jsonfile.Collect(d, &p.Tasks, draft.MaxCards, task.parts),
			"task_buckets":   jsonfile.Collect(d, &p.TaskBuckets, draft.MaxItems, nil),
			"positions":      jsonfile.Collect(d, &p.Positions, draft.MaxItems, nil),
			"child_projects": d.Members(readProject), "projects": d.Members(readProject), "lists": d.Members(readProject),
		}
	})
	err = d.DecodeList(readProject)
	return projects, d.Warnings, err
}
