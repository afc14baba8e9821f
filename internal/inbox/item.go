package inbox

import (
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/markdown"
)

const excerptLength = 300

type InboxItem struct {
	ID         int64      `json:"id"`
	Kind       string     `json:"kind" enum:"mention,assignment,comment,moved,left,blocked,unblocked,blockers_open,blockers_cleared,due_changed,archived,restored,due_tomorrow,due_today,changes"`
	Subject    string     `json:"subject" example:"card:7" doc:"What it is about: card:ID, note:ID, or board:ID for many cards at once or one that has left"`
	ActorName  string     `json:"actor_name" example:"Release Manager" doc:"Empty if nobody did it, as for a reminder"`
	BoardID    int64      `json:"board_id"`
	BoardName  string     `json:"board_name" example:"Platform"`
	CardID     int64      `json:"card_id" doc:"0 unless the subject is a card"`
	CardNumber int64      `json:"card_number"`
	CardKey    string     `json:"card_key" example:"WEB-12"`
	CardTitle  string     `json:"card_title"`
	CardCount  int32      `json:"card_count" doc:"How many cards it stands for; for the kind changes, how many changes"`
	NoteID     *int64     `json:"note_id"`
	NoteTitle  string     `json:"note_title"`
	CommentID  *int64     `json:"comment_id"`
	Excerpt    string     `json:"excerpt" doc:"How the comment begins now, or the line of a description or note that mentions, as plain text"`
	Detail     string     `json:"detail" example:"Doing" doc:"The column moved to, or archived or restored with the card; the reason for blocking; the due date; or the title of a card that left"`
	CreatedAt  time.Time  `json:"created_at"`
	ReadAt     *time.Time `json:"read_at"`
}

func newItem(row dbgen.InboxEntry) InboxItem {
	item := InboxItem{
		ID: row.ID, Kind: row.Kind, Subject: row.Subject, ActorName: row.ActorName, BoardID: row.BoardID, BoardName: row.BoardName,
		CardNumber: row.CardNumber, CardKey: row.CardKey, CardTitle: row.CardTitle, CardCount: row.CardCount,
		NoteID: row.NoteID, NoteTitle: row.NoteTitle, CommentID: row.CommentID, CreatedAt: row.CreatedAt, ReadAt: row.ReadAt,
	}
	if row.CardID != nil {
		item.CardID = *row.CardID
	}
	if row.Kind == "mention" || row.Kind == "comment" {
		item.Excerpt = markdown.Excerpt(row.Detail, excerptLength)
	} else {
		item.Detail = row.Detail
	}
	return item
}
