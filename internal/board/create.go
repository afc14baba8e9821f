package board

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewBoard struct {
	Name     string      `json:"name" minLength:"1" maxLength:"200" example:"Platform"`
	TimeZone string      `json:"time_zone,omitempty" default:"UTC" maxLength:"100" doc:"Decides when a card is late"`
	Columns  []NewColumn `json:"columns,omitempty" maxItems:"200" doc:"To do, Doing and Done, if left out"`
}

type createInput struct {
	api.Idempotent

	Body NewBoard
}

var defaultColumns = []NewColumn{{Name: "To do", Kind: "todo"}, {Name: "Doing", Kind: "doing"}, {Name: "Done", Kind: "done"}}

func (h handlers) registerCreate(to *api.API) {
	api.Register(to, "POST /boards", api.Doc{
		ID: "createBoard", Tag: tag, Summary: "Create a board", Description: "The caller becomes its owner.", Status: http.StatusCreated,
	}, h.create)
}

func (h handlers) create(ctx context.Context, in *createInput) (*api.Reply[api.Board], error) {
	columns := in.Body.Columns
	if columns == nil {
		columns = defaultColumns
	}
	create := func(ctx context.Context, q *dbgen.Queries) (api.Board, error) {
		id, err := q.BoardCreate(ctx, dbgen.BoardCreateParams{Actor: api.UserID(ctx), Name: in.Body.Name, TimeZone: in.Body.TimeZone})
		if err != nil {
			return api.Board{}, err
		}
		for _, column := range columns {
			if _, err := column.create(ctx, q, id); err != nil {
				return api.Board{}, err
			}
		}
		return api.ReadBoard(ctx, q, id)
	}
	return api.Answer(postgres.Write(ctx, h.db, postgres.Touches{}, create))
}
