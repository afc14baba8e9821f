package transfer

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/sample"
)

type NewSampleBoard struct {
	TimeZone string `json:"time_zone,omitempty" default:"UTC" maxLength:"100" doc:"Decides when a card is late"`
}

type sampleInput struct {
	api.Idempotent

	Body *NewSampleBoard
}

func (h handlers) registerSample(to *api.API) {
	api.Register(to, "POST /boards/sample", api.Doc{
		ID: "createSampleBoard", Tag: tag, Summary: "Create a sample board",
		Description: "A software team's board with four months of history, up to today. The caller becomes its owner.",
		Status:      http.StatusCreated,
	}, h.createSample)
}

func (h handlers) createSample(ctx context.Context, in *sampleInput) (*api.Reply[api.Board], error) {
	if in.Body == nil {
		in.Body = &NewSampleBoard{TimeZone: "UTC"}
	}
	zone, err := loadZone(ctx, h.db, in.Body.TimeZone)
	if err != nil {
		return nil, err
	}
	board := sample.Board(api.UserID(ctx), time.Now().In(zone))
	return api.Answer(h.buildForCaller(ctx, board, nil))
}
