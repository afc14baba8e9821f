package inbox

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type InboxSelection struct {
	IDs     []int64 `json:"ids,omitempty" maxItems:"200"`
	UpToID  int64   `json:"up_to_id,omitempty" doc:"This item and all older ones"`
	Subject string  `json:"subject,omitempty" pattern:"^(card|note|board):[0-9]{1,19}$" example:"card:7" doc:"Of those, only the ones about this"`
}

type InboxItemIDs struct {
	IDs []int64 `json:"ids" minItems:"1" maxItems:"200"`
}

func (h handlers) registerMarks(to *api.API) {
	api.Register(to, "POST /inbox/read", api.Doc{ID: "markInboxRead", Tag: tag, Summary: "Mark items as read"}, h.markRead)
	api.Register(to, "POST /inbox/unread", api.Doc{ID: "markInboxUnread", Tag: tag, Summary: "Mark items as unread"}, h.markUnread)
}

func (h handlers) markRead(ctx context.Context, in *struct{ Body InboxSelection }) (*api.Nothing, error) {
	return api.Done(h.db.InboxMarkRead(ctx, dbgen.InboxMarkReadParams{
		UserID: api.UserID(ctx), IDs: in.Body.IDs, UpToID: in.Body.UpToID, Subject: in.Body.Subject,
	}))
}

func (h handlers) markUnread(ctx context.Context, in *struct{ Body InboxItemIDs }) (*api.Nothing, error) {
	return api.Done(h.db.InboxMarkUnread(ctx, dbgen.InboxMarkUnreadParams{UserID: api.UserID(ctx), IDs: in.Body.IDs}))
}
