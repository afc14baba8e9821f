package board

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
)

type TimeZoneList struct {
	Names []string `json:"names" example:"[\"Asia/Kolkata\",\"UTC\"]"`
	Local string   `json:"local" example:"Asia/Kolkata" doc:"The caller's zone as it is listed. Empty if it is not."`
}

type timeZonesInput struct {
	Local string `query:"local" maxLength:"100" example:"Asia/Calcutta" doc:"The caller's zone, by its present name or a former one"`
}

func (h handlers) registerTimeZones(to *api.API) {
	api.Register(to, "GET /time-zones", api.Doc{ID: "listTimeZones", Tag: tag, Summary: "List the time zones to offer for a board"}, h.listTimeZones)
}

func (h handlers) listTimeZones(ctx context.Context, in *timeZonesInput) (*api.Reply[TimeZoneList], error) {
	names, err := h.db.TimeZoneList(ctx)
	if err != nil {
		return nil, err
	}
	local, err := h.db.TimeZoneCurrentName(ctx, in.Local)
	if !slices.Contains(names, local) {
		local = ""
	}
	return api.Answer(TimeZoneList{Names: names, Local: local}, err)
}
