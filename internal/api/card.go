package api

import (
	"time"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
)

// Card is a card as listings and socket frames carry it. It is the same for every member.
type Card struct {
	cardfield.Values

	ID              int64       `json:"id" example:"7"`
	BoardID         int64       `json:"board_id" example:"1"`
	ColumnID        int64       `json:"column_id" example:"2" doc:"For an archived card, the column that it was last in"`
	Number          int64       `json:"number" example:"12" doc:"Counts up within the board"`
	Key             string      `json:"key" example:"WEB-12" doc:"Its board's key and its number. Those that it had before still lead to it."`
	OldKey          *string     `json:"old_key,omitempty" example:"ABC-123" doc:"Its key in the tool that it was imported from"`
	Title           string      `json:"title" example:"Renew the certificate"`
	TitleKey        string      `json:"title_key" example:"renew the certificate" doc:"What sort=title orders by, in code points"`
	Position        int64       `json:"position" example:"1048576" doc:"What the manual order sorts by, then by id"`
	Version         int64       `json:"version" example:"1" doc:"Rises when the title or description changes"`
	Rev             int64       `json:"rev" example:"41" doc:"The board's revision when this was read"`
	HasDescription  bool        `json:"has_description"`
	Overdue         bool        `json:"overdue" doc:"Unfinished, and due before today in the board's time zone"`
	LabelIDs        []int64     `json:"label_ids"`
	AssigneeIDs     []int64     `json:"assignee_ids"`
	OldAssignees    []string    `json:"old_assignees,omitempty" doc:"The names of imported assignees who have no account"`
	Fields          FieldValues `json:"fields" doc:"The custom fields that have a value, by id. Options go by name."`
	CommentCount    int32       `json:"comment_count"`
	AttachmentCount int32       `json:"attachment_count,omitempty" doc:"Its files, and those of its comments"`
	CoverID         *int64      `json:"cover_id,omitempty" doc:"The attachment that is its cover"`
	TasksDone       int32       `json:"tasks_done" doc:"Ticked task list items in the description"`
	TasksTotal      int32       `json:"tasks_total"`
	ParentID        *int64      `json:"parent_id" doc:"It may be on another board, even one that the caller cannot see"`
	Share           *int16      `json:"share" example:"34" doc:"Its weight in its parent, out of 100. Null with no parent, and for an untouched child among more than ten, which all weigh the same."`
	Progress        int32       `json:"progress" example:"0" doc:"From 0 to 100: rolled up from its counted children or, with none, its column's"`
	ChildCount      int32       `json:"child_count" doc:"All its children"`
	ChildrenTotal   int32       `json:"children_total" doc:"Its counted children: not those dropped, or archived unfinished"`
	ChildrenDone    int32       `json:"children_done" doc:"Its counted children at 100"`
	EstimateTotal   float64     `json:"estimate_total" doc:"The sum of its counted children's estimates. A child with none gives its own estimate_total."`
	OpenBlockers    int32       `json:"open_blockers" doc:"How many of the cards that block it are unfinished and not archived, on any board"`
	PullRequest     string      `json:"pull_request_state,omitempty" enum:"open,draft,merged,closed" doc:"The first of these states that any of its pull requests has"`
	CreatedAt       time.Time   `json:"created_at"`
	CreatedBy       *int64      `json:"created_by" example:"1" doc:"The user who made it. Null if it came from a sync, or from someone with no account."`
	UpdatedAt       time.Time   `json:"updated_at" doc:"When it was last edited, commented on, archived, or moved to another column"`
	ArchivedAt      *time.Time  `json:"archived_at"`
}

type CardDetail struct {
	Card

	Description   string `json:"description" doc:"GitHub-flavoured Markdown"`
	CreatedByName string `json:"created_by_name,omitempty" example:"Owner" doc:"The name of the user who made it, even if they are not a member of its board"`
}

// CardSet is some of a board's cards, with every column's count, from one snapshot.
type CardSet struct {
	Rev    int64            `json:"rev" example:"41"`
	Cards  []Card           `json:"cards" doc:"A card that is gone, archived or filtered out is absent"`
	Counts map[string]int64 `json:"counts" doc:"By column id"`
}

func NewCard(row dbgen.CardSummary) Card {
	return Card{
		Values: cardfield.Values{
			Priority: row.Priority, StartDate: cardfield.FormatDate(row.StartDate),
			DueDate: cardfield.FormatDate(row.DueDate), Estimate: row.Estimate, Blocked: row.Blocked, BlockedReason: row.BlockedReason,
		},
		ID: row.ID, BoardID: row.BoardID, ColumnID: row.ColumnID, Number: row.Number, Key: row.Key,
		Title: row.Title, TitleKey: row.TitleKey, Position: row.Position, Version: row.Version, Rev: row.Rev,
		HasDescription: row.HasDescription, Overdue: row.Overdue,
		LabelIDs: row.LabelIDs, AssigneeIDs: row.AssigneeIDs, CommentCount: row.CommentCount,
		Fields:    FieldValues{row.FieldValues},
		TasksDone: row.TasksDone, TasksTotal: row.TasksTotal, AttachmentCount: row.AttachmentCount, CoverID: row.CoverID,
		ParentID: row.ParentID, Share: row.Share, Progress: row.Progress, ChildCount: row.ChildCount,
		ChildrenTotal: row.ChildrenTotal, ChildrenDone: row.ChildrenDone, EstimateTotal: row.EstimateTotal, OpenBlockers: row.OpenBlockers,
		CreatedAt: row.CreatedAt, CreatedBy: row.CreatedBy, UpdatedAt: row.UpdatedAt,
		ArchivedAt: row.ArchivedAt, OldKey: row.OldKey, OldAssignees: row.OldAssignees, PullRequest: row.PullRequestState,
	}
}
