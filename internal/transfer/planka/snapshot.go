// Package planka copies a board out of Planka, which has no export, and reads that copy.
package planka

import "example.com/laneway/internal/transfer/kanban"

// Entry is the name of a snapshot inside its zip. Uploads are beside it, as files/ID.
const Entry = "planka.json"

// A snapshot has the records of Planka's API, versions 1 and 2, under their own names.
type snapshot struct {
	Format string `json:"_format"`
	Name   string `json:"name"`
	records
}

type records struct {
	Users       []user       `json:"users"`
	Lists       []list       `json:"lists"`
	Labels      []label      `json:"labels"`
	Cards       []card       `json:"cards"`
	Members     []pairing    `json:"cardMemberships"`
	CardLabels  []pairing    `json:"cardLabels"`
	TaskLists   []task       `json:"taskLists"`
	Tasks       []task       `json:"tasks"`
	Attachments []attachment `json:"attachments"`
	Fields      []label      `json:"customFields"`
	Values      []value      `json:"customFieldValues"`
	Comments    []action     `json:"comments"`
	Actions     []action     `json:"actions"`
}

type user struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Username string `json:"username"`
	Email    string `json:"email"`
}

type list struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Type     string  `json:"type"` // active, closed, archive or trash
	Position float64 `json:"position"`
}

type label struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Color string `json:"color,omitempty"`
}

type card struct {
	ID            string      `json:"id"`
	Name          string      `json:"name"`
	Description   string      `json:"description"`
	Position      float64     `json:"position"`
	ListID        string      `json:"listId"`
	PrevListID    string      `json:"prevListId"`
	CreatorID     string      `json:"creatorUserId"`
	CoverID       string      `json:"coverAttachmentId"`
	Comments      int         `json:"commentsTotal"`
	IsClosed      bool        `json:"isClosed"`
	Completed     bool        `json:"isDueCompleted"`
	CompletedOld  bool        `json:"isDueDateCompleted"` // version 1
	Due           kanban.Time `json:"dueDate"`
	CreatedAt     kanban.Time `json:"createdAt"`
	UpdatedAt     kanban.Time `json:"updatedAt"`
	ListChangedAt kanban.Time `json:"listChangedAt"`
	Stopwatch     struct {
		Seconds float64 `json:"total"`
	} `json:"stopwatch"`
}

type pairing struct {
	CardID  string `json:"cardId"`
	UserID  string `json:"userId,omitempty"`
	LabelID string `json:"labelId,omitempty"`
}

// A task is in a list of tasks, which has the same shape. In version 1 it is on its card.
type task struct {
	ID        string  `json:"id"`
	CardID    string  `json:"cardId"`
	ListID    string  `json:"taskListId"`
	Name      string  `json:"name"`
	Position  float64 `json:"position"`
	Completed bool    `json:"isCompleted"`
}

type attachment struct {
	ID        string      `json:"id"`
	CardID    string      `json:"cardId"`
	CreatorID string      `json:"creatorUserId"`
	Name      string      `json:"name"`
	Type      string      `json:"type"` // file or link
	CreatedAt kanban.Time `json:"createdAt"`
	URL       string      `json:"url"` // version 1
	Data      struct {
		URL string `json:"url"`
	} `json:"data"`
	Copied bool `json:"copied"` // all of its bytes are in the zip
}

type value struct {
	CardID  string `json:"cardId"`
	FieldID string `json:"customFieldId"`
	Content string `json:"content"`
}

// An action is also a comment: in version 1 by its type, and in version 2 by its text.
type action struct {
	ID        string      `json:"id"`
	CardID    string      `json:"cardId"`
	UserID    string      `json:"userId"`
	Type      string      `json:"type,omitempty"`
	Text      string      `json:"text,omitempty"`
	CreatedAt kanban.Time `json:"createdAt"`
	Data      struct {
		Text string    `json:"text,omitempty"`
		List reference `json:"list,omitzero"`
		From reference `json:"fromList,omitzero"`
		To   reference `json:"toList,omitzero"`
	} `json:"data,omitzero"`
}

type reference struct {
	ID string `json:"id"`
}

func (r *records) add(more records) {
	r.Users, r.Lists, r.Labels = append(r.Users, more.Users...), append(r.Lists, more.Lists...), append(r.Labels, more.Labels...)
	r.Cards, r.Members, r.CardLabels = append(r.Cards, more.Cards...), append(r.Members, more.Members...), append(r.CardLabels, more.CardLabels...)
	r.TaskLists, r.Tasks = append(r.TaskLists, more.TaskLists...), append(r.Tasks, more.Tasks...)
	r.Attachments, r.Fields, r.Values = append(r.Attachments, more.Attachments...), append(r.Fields, more.Fields...), append(r.Values, more.Values...)
	r.Comments, r.Actions = append(r.Comments, more.Comments...), append(r.Actions, more.Actions...)
}
