package api

import (
	"context"
	"errors"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/markdown"
	"example.com/laneway/internal/postgres"
)

// largeText is how many bytes may be parsed or merged without waiting for largeTexts. Parsing 1 MB can take 100 MB of
// memory.
const largeText = 32 << 10

// largeTexts bounds the work on large texts. It is global, because memory is shared by the whole process.
var largeTexts = limit.NewSemaphore(limit.Bounds{Total: 2, PerClient: 1, Wait: 30 * time.Second})

// Merge.With returns these errors to SaveMerging.
var (
	errMergeUnprepared = errors.New("the merge has not been prepared")
	errMergeLarge      = errors.New("the merge is large, and has not waited for its share")
)

// CheckMarkdown refuses text that is too large, or too deeply nested, to merge and show safely.
// It parses a large text only for an editor of the first row in touches.
func CheckMarkdown(ctx context.Context, db *postgres.DB, touches postgres.Touches, text *string) error {
	if text == nil {
		return nil
	}
	if len(*text) > largeText {
		row := touches.Rows[0]
		if err := db.Quick.RowAuthorizeEditor(ctx, dbgen.RowAuthorizeEditorParams{Actor: touches.Actor, TableName: row.Table, ID: row.ID}); err != nil {
			return err
		}
		release, err := largeTexts.Acquire(ctx, 1)
		if err != nil {
			return err
		}
		defer release()
	}
	return refuseMarkdown(markdown.Check(*text))
}

// SaveMerging runs save, a write that calls m.With if it proves stale. m may be nil.
//
// The first call of With ends the write, which has checked the caller's role by then. The merge is
// worked out while the board is not locked, and save runs again. That costs nothing more unless the
// text has changed meanwhile.
func SaveMerging[T any](ctx context.Context, db *postgres.DB, m *Merge, save func() (T, error)) (T, error) {
	result, err := save()
	if errors.Is(err, errMergeUnprepared) {
		if err = m.prepare(ctx, db.Queries); !errors.Is(err, errMergeLarge) {
			result, err = save() // which meets any other failure again
		}
	}
	if !errors.Is(err, errMergeLarge) {
		return result, err
	}

	m.base = nil // too large to keep while waiting
	release, err := largeTexts.Acquire(ctx, 1)
	if err != nil {
		return result, err
	}
	defer release()
	m.mayBeLarge = true
	_ = m.prepare(ctx, db.Queries)
	return save()
}

func (m *Merge) prepare(ctx context.Context, q *dbgen.Queries) error {
	m.prepared = true
	latest, err := q.RevisionGetLatest(ctx, dbgen.RevisionGetLatestParams{UserID: UserID(ctx), Kind: m.Kind, SubjectID: m.ID})
	if err == nil {
		_, err = m.With(ctx, q, Text{Title: &latest.Title, Body: &latest.Body}, new(Problem))
	}
	return err
}
