package webhook

import "time"

// WebhookEvent is the body of a delivery, as db/functions/webhooks/webhook_events.sql writes it.
type WebhookEvent struct {
	Type      string    `json:"type" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented"`
	Timestamp time.Time `json:"timestamp" example:"2027-03-12T09:30:00Z"`
	Data      EventData `json:"data"`
}

type EventData struct {
	Board   EventBoard    `json:"board"`
	Card    EventCard     `json:"card" doc:"As it was committed. One that was deleted, or left for another board, has only id, number, key and title."`
	Actor   *EventActor   `json:"actor,omitempty" doc:"Absent for a change that no member of the board made"`
	Via     string        `json:"via,omitempty" example:"Rule “Archive finished cards”" doc:"The rule, schedule or sync that made the change, or the API token that the actor used"`
	From    *EventColumn  `json:"from,omitempty" doc:"For card.moved, unless the card came from another board"`
	To      *EventColumn  `json:"to,omitempty" doc:"For card.moved, unless the card left for another board"`
	Fields  []string      `json:"fields,omitempty" example:"[\"title\"]" doc:"For card.updated, what changed. A custom field goes by its id, as in fields.6."`
	Comment *EventComment `json:"comment,omitempty" doc:"For card.commented"`
}

type EventBoard struct {
	ID   int64  `json:"id" example:"1"`
	Name string `json:"name" example:"Launch"`
	Rev  int64  `json:"rev" example:"41" doc:"The revision that the change made, by which events can be put in order"`
}

type EventCard struct {
	ID            int64          `json:"id" example:"7"`
	Number        int64          `json:"number" example:"12"`
	Key           string         `json:"key,omitempty" example:"WEB-12" doc:"Absent in deliveries that were made before cards had keys"`
	Title         string         `json:"title" example:"Renew the certificate"`
	ColumnID      *int64         `json:"column_id,omitempty" example:"2"`
	Position      *int64         `json:"position,omitempty" example:"1048576"`
	Version       *int64         `json:"version,omitempty" example:"1"`
	Priority      *string        `json:"priority,omitempty" enum:"urgent,high,medium,low" example:"high"`
	StartDate     *string        `json:"start_date,omitempty" format:"date" example:"2027-03-08"`
	DueDate       *string        `json:"due_date,omitempty" format:"date" example:"2027-03-12"`
	Estimate      *float64       `json:"estimate,omitempty" example:"3"`
	Blocked       *bool          `json:"blocked,omitempty" example:"true"`
	BlockedReason *string        `json:"blocked_reason,omitempty" example:"Waiting for approval"`
	OpenBlockers  *int32         `json:"open_blockers,omitempty" example:"0"`
	LabelIDs      []int64        `json:"label_ids,omitzero" example:"[4]"`
	AssigneeIDs   []int64        `json:"assignee_ids,omitzero" example:"[1]"`
	Fields        map[string]any `json:"fields,omitempty" doc:"Its custom fields, by id"`
	ParentID      *int64         `json:"parent_id,omitempty" example:"5"`
	ArchivedAt    *time.Time     `json:"archived_at,omitempty" example:"2027-03-12T09:30:00Z"`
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
