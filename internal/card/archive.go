package card

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type archiveListInput struct {
	api.PathID
	api.Paging

	Query string `query:"q" maxLength:"200" doc:"Words in the title or description, or a card's number"`
}

type ArchivePage struct {
	Cards      []api.Card `json:"cards"`
	NextCursor *string    `json:"next_cursor"`
}

type archiveKey struct {
	ArchivedAt *time.Time
	ID         int64
}

func (h handlers) registerArchive(to *api.API) {
	api.Register(to, "POST /cards/{id}/archive", api.Doc{ID: "archiveCard", Tag: tag, Conditional: true, Summary: "Archive a card"}, h.archive)
	api.Register(to, "POST /cards/{id}/restore", api.Doc{
		ID: "restoreCard", Tag: tag, Conditional: true, Summary: "Restore an archived card",
		Description: "It returns to its old place or, if that column is archived or gone, to the end of the first column.",
	}, h.restore)
	api.Register(to, "DELETE /cards/{id}", api.Doc{
		ID: "deleteCard", Tag: tag, Conditional: true, Summary: "Delete an archived card", Description: "For owners. This cannot be undone.",
	}, h.delete)
	api.Register(to, "GET /boards/{id}/archive", api.Doc{
		ID: "listArchivedCards", Tag: tag, Summary: "List a board's archived cards, latest first",
	}, h.listArchived)
}

func (h handlers) archive(ctx context.Context, in *api.PathID) (*cardOutput, error) {
	return h.change(ctx, api.Touches(ctx, "cards", in.ID), archiveCards(ctx, []int64{in.ID}))
}

func (h handlers) restore(ctx context.Context, in *api.PathID) (*cardOutput, error) {
	return h.change(ctx, api.Touches(ctx, "cards", in.ID), restoreCards(ctx, []int64{in.ID}))
}

func archiveCards(ctx context.Context, ids []int64) postgres.Step {
	return postgres.Statement((*dbgen.Queries).CardArchive, dbgen.CardArchiveParams{Actor: api.UserID(ctx), CardIDs: ids})
}

func restoreCards(ctx context.Context, ids []int64) postgres.Step {
	return postgres.Statement((*dbgen.Queries).CardRestore, dbgen.CardRestoreParams{Actor: api.UserID(ctx), CardIDs: ids})
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	step := postgres.Statement((*dbgen.Queries).CardDelete, dbgen.CardDeleteParams{Actor: api.UserID(ctx), CardID: in.ID})
	return api.Done(postgres.Run(ctx, h.db, api.Touches(ctx, "cards", in.ID).WithTrees(true), ifMatching(ctx, in.ID, step)...))
}

func (h handlers) listArchived(ctx context.Context, in *archiveListInput) (*api.Reply[ArchivePage], error) {
	var before archiveKey
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (ArchivePage, error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return ArchivePage{}, err
		}
		rows, err := q.CardListArchived(ctx, dbgen.CardListArchivedParams{
			BoardID: in.ID, Query: in.Query, BeforeAt: before.ArchivedAt, BeforeID: before.ID, PageSize: in.FetchLimit(),
		})
		rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.CardSummary) archiveKey { return archiveKey{row.ArchivedAt, row.ID} })
		return ArchivePage{Cards: api.Map(rows, api.NewCard), NextCursor: next}, err
	}))
}
