// Package board is boards, with their columns, members, labels and custom fields.
package board

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Boards"

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	h.registerList(to)
	api.Register(to, "GET /boards/{id}", api.Doc{ID: "getBoard", Tag: tag, Summary: "Get a board, without its cards"}, h.get)
	h.registerCreate(to)
	h.registerEdit(to)
	h.registerOpenBoards(to)
	h.registerMembers(to)
	h.registerMemberList(to)
	h.registerTimeZones(to)
	h.registerColumns(to)
	h.registerLabels(to)
	h.registerFields(to)
	h.registerFieldOptions(to)
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*api.Reply[api.Board], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (api.Board, error) {
		return api.ReadBoard(ctx, q, in.ID)
	}))
}
