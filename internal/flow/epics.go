package flow

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
)

const maxEpics = 30

type OverviewEpic struct {
	OverviewCard
	CardForecast

	DueDate       *string `json:"due_date" format:"date"`
	Progress      int32   `json:"progress" doc:"From 0 to 100"`
	ChildrenDone  int32   `json:"children_done"`
	ChildrenTotal int32   `json:"children_total"`

	under tree
}

// readEpics leaves the forecasts to be worked out once the connection is free.
func readEpics(ctx context.Context, q *dbgen.Queries, boardIDs []int64, known paces) (_ []OverviewEpic, more int64, _ error) {
	rows, err := q.OverviewEpics(ctx, dbgen.OverviewEpicsParams{BoardIDs: boardIDs, Most: maxEpics})
	epics := api.Map(rows, func(row dbgen.OverviewEpicsRow) OverviewEpic {
		more = row.Total - int64(len(rows))
		return OverviewEpic{
			OverviewCard: OverviewCard{row.BoardID, row.ID, row.Key, row.Title}, DueDate: cardfield.FormatDate(row.DueDate),
			Progress: row.Progress, ChildrenDone: row.ChildrenDone, ChildrenTotal: row.ChildrenTotal,
		}
	})
	for i := 0; err == nil && i < len(epics); i++ {
		epics[i].under, err = readTree(ctx, q, epics[i].CardID, known)
	}
	return epics, more, err
}
