package webhook

import "time"

// WebhookEvent is the body of a delivery, as db/functions/webhooks/webhook_events.sql writes it.
type WebhookEvent struct {
	Type      string    `json:"type" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented,webhook.test"`
	Timestamp time.Time `json:"timestamp" example:"2027-03-12T09:30:00Z"`
	Data      EventData `json:"data"`
}

type EventData struct {
	Board   EventBoard    `json:"board"`
	Card    EventCard     `json:"card" doc:"As it was committed. One that was deleted, or left for another board, has only id, number, key and title. A test's is made up, and its id is 0."`
	Actor   *EventActor   `json:"actor,omitempty" doc:"Absent for a change that no member of the board made"`
	Via     string        `json:"via,omitempty" example:"Rule “Archive finished cards”" doc:"The rule, schedule or sync that made the change, or the API token that the actor used"`
	From    *EventColumn  `json:"from,omitempty" doc:"For card.moved, unless the card came from another board"`
	To      *EventColumn  `json:"to,omitempty" doc:"For card.moved, unless the card left for another board"`
	Fields  []string      `json:"fields,omitempty" example:"[\"title\"]" doc:"For card.updated, what changed. A custom field goes by its id, as in fields.6."`
	Changes []EventChange `json:"changes,omitempty" doc:"For card.updated, the old and new values"`
	Comment *EventComment `json:"comment,omitempty" doc:"For card.commented"`
}

type EventBoard struct {
	ID   int64  `json:"id" example:"1"`
	Name string `json:"name" example:"Launch"`
	URL  string `json:"url,omitempty" example:"https://boards.example.com/boards/1" doc:"Where it opens in the app. Added at the first attempt."`
	Rev  int64  `json:"rev" example:"41" doc:"The revision that the change made, by which events can be put in order"`
}

type EventCard struct {
	ID            int64             `json:"id" example:"7"`
	Number        int64             `json:"number" example:"12"`
	Key           string            `json:"key,omitempty" example:"WEB-12" doc:"Absent in deliveries that were made before cards had keys"`
	Title         string            `json:"title" example:"Renew the certificate"`
	URL           string            `json:"url,omitempty" example:"https://boards.example.com/boards/1?card=WEB-12" doc:"Where it opens in the app. Added at the first attempt."`
	Column        *EventColumn      `json:"column,omitempty"`
	ColumnID      *int64            `json:"column_id,omitempty" example:"2"`
	Position      *int64            `json:"position,omitempty" example:"1048576"`
	Version       *int64            `json:"version,omitempty" example:"1"`
	Priority      *string           `json:"priority,omitempty" enum:"urgent,high,medium,low" example:"high"`
	StartDate     *string           `json:"start_date,omitempty" format:"date" example:"2027-03-08"`
	DueDate       *string           `json:"due_date,omitempty" format:"date" example:"2027-03-12"`
	Estimate      *float64          `json:"estimate,omitempty" example:"3"`
	Blocked       *bool             `json:"blocked,omitempty" example:"true"`
	BlockedReason *string           `json:"blocked_reason,omitempty" example:"Waiting for approval"`
	OpenBlockers  *int32            `json:"open_blockers,omitempty" example:"0"`
	LabelIDs      []int64           `json:"label_ids,omitzero" example:"[4]"`
	Labels        []EventTag        `json:"labels,omitzero"`
	Assignees     []EventTag        `json:"assignees,omitzero"`
	AssigneeIDs   []int64           `json:"assignee_ids,omitzero" example:"[1]"`
	Fields        map[string]any    `json:"fields,omitempty" doc:"Its custom fields, by id"`
	FieldNames    map[string]string `json:"field_names,omitempty" doc:"The names of those fields, by id"`
	ParentKey     string            `json:"parent_key,omitempty" example:"WEB-3" doc:"Absent for a parent on another board"`
	ParentID      *int64            `json:"parent_id,omitempty" example:"5"`
	ArchivedAt    *time.Time        `json:"archived_at,omitempty" example:"2027-03-12T09:30:00Z"`
}

// EventTag is a label or an assignee.
type EventTag struct {
	ID   int64  `json:"id" example:"4"`
	Name string `json:"name" example:"Bug"`
}

type EventChange struct {
	Field     string `json:"field" example:"title" doc:"As in fields. Each label, assignee, link or file is a change of its own."`
	FieldName string `json:"field_name,omitempty" doc:"For a custom field"`
	From      any    `json:"from,omitempty" doc:"The old value, a name, or the key of a card on this board. Absent if there was none, and for a description."`
	To        any    `json:"to,omitempty" doc:"The new one, likewise"`
	FromID    *int64 `json:"from_id,omitempty" doc:"The label, assignee, parent or linked card that was taken away"`
	ToID      *int64 `json:"to_id,omitempty" doc:"The one that was given"`
}

type EventActor struct {
	ID   int64  `json:"id" example:"1"`
	Name string `json:"name" example:"Owner"`
}

type EventColumn struct {
	ID   int64  `json:"id" example:"2"`
	Name string `json:"name" example:"Doing"`
	Kind string `json:"kind" enum:"todo,doing,done,dropped"`
}

type EventComment struct {
	ID   int64  `json:"id" example:"9"`
	Body string `json:"body" example:"Renewed until March." doc:"GitHub-flavoured Markdown"`
}
