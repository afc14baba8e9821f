// Package board is boards, with their columns, members and labels.
package board

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Boards"

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "GET /boards", api.Doc{ID: "listBoards", Tag: tag, Summary: "List the caller's boards"}, h.list)
	api.Register(to, "GET /boards/{id}", api.Doc{ID: "getBoard", Tag: tag, Summary: "Get a board, without its cards"}, h.get)
	h.registerCreate(to)
	h.registerEdit(to)
	h.registerMembers(to)
	h.registerMemberList(to)
	h.registerTimeZones(to)
	h.registerColumns(to)
	h.registerLabels(to)
}

type BoardSummary struct {
	ID          int64      `json:"id" example:"1"`
	Name        string     `json:"name" example:"Platform"`
	ArchivedAt  *time.Time `json:"archived_at"`
	Role        string     `json:"role" enum:"owner,editor,commenter,viewer" doc:"The caller's"`
	CardCount   int64      `json:"card_count" example:"42"`
	MemberCount int64      `json:"member_count" example:"5"`
}

type BoardList struct {
	Boards []BoardSummary `json:"boards"`
}

func (h handlers) list(ctx context.Context, _ *api.Nothing) (*api.Reply[BoardList], error) {
	rows, err := h.db.BoardList(ctx, api.UserID(ctx))
	return api.Answer(BoardList{Boards: api.Map(rows, func(row dbgen.BoardListRow) BoardSummary { return BoardSummary(row) })}, err)
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*api.Reply[api.Board], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (api.Board, error) {
		return api.ReadBoard(ctx, q, in.ID)
	}))
}
