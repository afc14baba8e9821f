package card

// The everyday writes, as they are made when several share a commit.

import (
	"context"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

var (
	moveJoiner    = &postgres.Joiner[dbgen.CardMoveParams]{Together: moveTogether}
	editJoiner    = &postgres.Joiner[shortEdit]{Together: editTogether}
	commentJoiner = &postgres.Joiner[*newComment]{Together: commentTogether}
	createJoiner  = &postgres.Joiner[newCard]{Together: createTogether, OneBoard: true}
)

// isPlain reports that a text mentions nobody, and is quick to index.
func isPlain(text string) bool { return len(text) <= 4096 && !strings.Contains(text, "@") }

func moveTogether(ctx context.Context, q *dbgen.Queries, moves []dbgen.CardMoveParams) ([]error, error) {
	var all dbgen.CardMoveTogetherParams
	for _, move := range moves {
		all.Actors, all.CardIDs, all.ColumnIDs = append(all.Actors, move.Actor), append(all.CardIDs, move.CardID), append(all.ColumnIDs, move.ColumnID)
		side, anchor := "", int64(0)
		if move.BeforeID != nil {
			side, anchor = "before", *move.BeforeID
		} else if move.AfterID != nil {
			side, anchor = "after", *move.AfterID
		}
		all.Sides, all.AnchorIDs = append(all.Sides, side), append(all.AnchorIDs, anchor)
	}
	refusals, err := q.CardMoveTogether(ctx, all)
	if err != nil {
		return nil, err
	}
	return postgres.Caught(refusals)
}

type shortEdit struct {
	actor, card int64
	patch       []byte
}

func editTogether(ctx context.Context, q *dbgen.Queries, edits []shortEdit) ([]error, error) {
	var all dbgen.CardEditTogetherParams
	for _, edit := range edits {
		all.Actors, all.CardIDs, all.Patches = append(all.Actors, edit.actor), append(all.CardIDs, edit.card), append(all.Patches, edit.patch)
	}
	return nil, q.CardEditTogether(ctx, all)
}

type newComment struct {
	dbgen.CommentCreateParams

	id int64 // once it is made
}

func commentTogether(ctx context.Context, q *dbgen.Queries, comments []*newComment) ([]error, error) {
	var all dbgen.CommentCreateTogetherParams
	for _, c := range comments {
		all.Actors, all.CardIDs, all.Bodies = append(all.Actors, c.Actor), append(all.CardIDs, c.CardID), append(all.Bodies, c.Body)
	}
	ids, err := q.CommentCreateTogether(ctx, all)
	for i, id := range ids {
		comments[i].id = id
	}
	return nil, err
}

type newCard struct {
	asked NewCardInColumn
	made  *cardKey
}

func createTogether(ctx context.Context, q *dbgen.Queries, cards []newCard) ([]error, error) {
	ids, err := q.CardCreateTogether(ctx, dbgen.CardCreateTogetherParams{
		Actors: api.Map(cards, func(c newCard) int64 { return c.made.user }),
		Cards:  api.JSON(api.Map(cards, func(c newCard) NewCardInColumn { return c.asked })),
	})
	for i, id := range ids {
		cards[i].made.card = id
	}
	return nil, err
}
