package flow

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

const (
	todo    = "todo"
	doing   = "doing"
	done    = "done"
	dropped = "dropped"
)

type column struct {
	dbgen.FlowColumnsRow

	stage int // the place in the workflow, from 0, unless it is a dropped column
}

func (c *column) isActive() bool { return c.Kind == todo || c.Kind == doing }

// A workflow is a board that the caller may see, with its columns as they are today.
type workflow struct {
	board   dbgen.BoardGetRow
	columns []*column
	stages  []*column // the columns, less the dropped ones
	byID    map[int64]*column
}

func readWorkflow(ctx context.Context, q *dbgen.Queries, boardID int64) (w workflow, err error) {
	if w.board, err = q.BoardGet(ctx, dbgen.BoardGetParams{BoardID: boardID, UserID: api.UserID(ctx)}); err != nil {
		return w, api.OrNotFound(err, "board")
	}
	rows, err := q.FlowColumns(ctx, dbgen.FlowColumnsParams{BoardID: boardID, TimeZone: w.board.TimeZone})
	w.byID = map[int64]*column{}
	for stage, row := range rows {
		c := &column{row, stage}
		w.columns, w.byID[c.ID] = append(w.columns, c), c
		if c.Kind != dropped {
			w.stages = append(w.stages, c)
		}
	}
	return w, err
}

func (w workflow) columnIDs(chosen func(*column) bool) []int64 {
	ids := []int64{}
	for _, c := range w.columns {
		if chosen(c) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func ofKind(kinds ...string) func(*column) bool {
	return func(c *column) bool { return slices.Contains(kinds, c.Kind) }
}

// inSight leaves out archived columns.
func inSight(kinds ...string) func(*column) bool {
	return func(c *column) bool { return c.ArchivedAt == nil && ofKind(kinds...)(c) }
}
