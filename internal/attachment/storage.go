package attachment

import (
	"cmp"
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// Limits are in bytes.
type Limits struct {
	MaxUpload  int64
	BoardQuota int64
}

// OrDefaults fills in the fields that are zero.
func (l Limits) OrDefaults() Limits {
	return Limits{MaxUpload: cmp.Or(l.MaxUpload, 100<<20), BoardQuota: cmp.Or(l.BoardQuota, 10<<30)}
}

type BoardStorage struct {
	Used      int64 `json:"used" example:"48213" doc:"The bytes of the board's files, but for those that were removed"`
	Quota     int64 `json:"quota" example:"10737418240"`
	MaxUpload int64 `json:"max_upload" example:"104857600" doc:"The most bytes in one file"`
}

func (h handlers) registerStorage(to *api.API) {
	api.Register(to, "GET /boards/{id}/storage", api.Doc{
		ID: "getBoardStorage", Tag: tag, Summary: "See how much room a board has for files",
	}, func(ctx context.Context, in *api.PathID) (*api.Reply[BoardStorage], error) {
		row, err := h.db.StorageGet(ctx, dbgen.StorageGetParams{BoardID: in.ID, UserID: api.UserID(ctx)})
		return api.Answer(BoardStorage{Used: row.Used, Quota: row.BoardQuota, MaxUpload: h.maxUpload}, api.OrNotFound(err, "board"))
	})
}
