package card

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

// BulkArchive is the archiving of all of a column's cards. See db/functions/cards/bulk_archives.sql.
type BulkArchive struct {
	ID       int64   `json:"id"`
	ColumnID int64   `json:"column_id"`
	State    string  `json:"state" enum:"archiving,archived,restoring,restored"`
	Total    int32   `json:"total" doc:"The cards that matched at the start"`
	Archived int32   `json:"archived" doc:"So far. A card that leaves the column before its turn is left alone."`
	Restored int32   `json:"restored"`
	Refusal  *string `json:"refusal" example:"The column is archived. Restore it first." doc:"Why archiving or restoring stopped early"`
}

type NewBulkArchive struct {
	Filter api.Filter `json:"filter,omitzero" required:"false" doc:"Only the cards that pass it"`
}

type bulkArchiveOutput = api.Reply[BulkArchive]

func (h handlers) registerBulkArchives(to *api.API) {
	api.Register(to, "POST /columns/{id}/bulk-archives", api.Doc{
		ID: "startBulkArchive", Tag: batchTag, Summary: "Archive all of a column's cards", Status: http.StatusCreated,
		Description: "Up to 50 cards are archived before the reply, and the rest in the background. Cards that arrive meanwhile stay.",
	}, h.startBulkArchive)
	api.Register(to, "GET /bulk-archives/{id}", api.Doc{
		ID: "getBulkArchive", Tag: batchTag, Summary: "See how far the archiving of a column's cards has come",
	}, func(ctx context.Context, in *api.PathID) (*bulkArchiveOutput, error) {
		return api.Answer(readBulkArchive(ctx, h.db.Queries, in.ID))
	})
	api.Register(to, "POST /bulk-archives/{id}/undo", api.Doc{
		ID: "undoBulkArchive", Tag: batchTag, Summary: "Undo the archiving of a column's cards",
		Description: "Stops it, and puts its cards back in their order, except those that someone has restored since. Works for at least 7 days.",
	}, h.undoBulkArchive)
}

func (h handlers) startBulkArchive(ctx context.Context, in *batchInput[NewBulkArchive]) (*bulkArchiveOutput, error) {
	params := dbgen.BulkArchiveStartParams{Actor: api.UserID(ctx), ColumnID: in.ID, Filter: api.JSON(in.Body.Filter)}
	return h.writeBulkArchive(ctx, api.Touches(ctx, "columns", in.ID), func(ctx context.Context, q *dbgen.Queries) (int64, error) {
		return q.BulkArchiveStart(ctx, params)
	})
}

func (h handlers) undoBulkArchive(ctx context.Context, in *api.PathID) (*bulkArchiveOutput, error) {
	params := dbgen.BulkArchiveUndoParams{Actor: api.UserID(ctx), ID: in.ID}
	return h.writeBulkArchive(ctx, api.Touches(ctx, "bulk_archives", in.ID), func(ctx context.Context, q *dbgen.Queries) (int64, error) {
		return in.ID, q.BulkArchiveUndo(ctx, params)
	})
}

func (h handlers) writeBulkArchive(
	ctx context.Context, touches postgres.Touches, write func(context.Context, *dbgen.Queries) (int64, error),
) (*bulkArchiveOutput, error) {
	touches.Last = true // a later write to one of its cards must not share its revision
	return api.Answer(postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (BulkArchive, error) {
		id, err := write(ctx, q)
		if err != nil {
			return BulkArchive{}, err
		}
		return readBulkArchive(ctx, q, id)
	}))
}

func readBulkArchive(ctx context.Context, q *dbgen.Queries, id int64) (BulkArchive, error) {
	row, err := q.BulkArchiveGet(ctx, dbgen.BulkArchiveGetParams{ID: id, UserID: api.UserID(ctx)})
	return BulkArchive(row), api.OrNotFound(err, "bulk archive")
}

type advanceBulkArchives struct{}

func (advanceBulkArchives) Kind() string { return "advance_bulk_archives" }

func registerBulkArchives(runner *jobs.Runner, db *postgres.DB) {
	var running sync.Mutex // so that all of them together take one connection and one core at most
	jobs.Handle(runner, func(ctx context.Context, _ advanceBulkArchives) error {
		if !running.TryLock() {
			return river.JobSnooze(time.Second)
		}
		defer running.Unlock()
		return advanceInTurn(ctx, db)
	})
	runner.Every(time.Hour, advanceBulkArchives{}) // for one whose job was lost, as by a restore
}

// advanceInTurn takes one step of each, so that a small one does not wait for a large one.
func advanceInTurn(ctx context.Context, db *postgres.DB) error {
	for start := time.Now(); time.Since(start) < jobs.Timeout/2; {
		running, err := db.BulkArchiveListRunning(ctx)
		for _, bulk := range running {
			touches := postgres.Touches{Boards: []int64{bulk.BoardID}, ReadCommitted: true} // commits alone, as it does not name its cards
			err = errors.Join(err, postgres.Run(ctx, db, touches, postgres.Statement((*dbgen.Queries).BulkArchiveAdvance, bulk.ID)))
		}
		if err != nil || len(running) == 0 {
			return err
		}
	}
	return river.JobSnooze(0)
}
