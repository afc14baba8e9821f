package client

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// LiveBoard is a board with all its cards. The columns' counts are those of Cards.
type LiveBoard struct {
	Board

	// Cards has each column's cards in their manual order, by column id. Archived ones are left out.
	Cards map[int64][]Card
}

// boardCopy catches up through the list of changed cards, so a missed frame or a reconnection costs only what changed.
type boardCopy struct {
	api   *Laneway
	id    int64
	board *Board
	cards map[int64]Card // also those of archived columns, which may come back
	rev   int64
	epoch *string
}

func (b *boardCopy) readBoard(ctx context.Context) error {
	board, err := OK(b.api.GetBoardWithResponse(ctx, b.id))
	if err == nil {
		b.board = board
	}
	return err
}

func (b *boardCopy) readCards(ctx context.Context) error {
	params := ListChangedCardsParams{Since: new(b.rev), Epoch: b.epoch, Limit: new(int32(200))}
	if b.rev == 0 {
		b.cards, params.Epoch = map[int64]Card{}, nil
	}
	for page, err := range Pages(func(cursor *string) (*ListChangedCardsResponse, error) {
		params.Cursor = cursor
		return b.api.ListChangedCardsWithResponse(ctx, b.id, &params)
	}) {
		if problem, ok := errors.AsType[*Problem](err); ok && problem.Code == "history_changed" {
			b.rev = 0
			return b.readCards(ctx)
		} else if err != nil {
			return err
		}
		for _, id := range page.GoneIds {
			delete(b.cards, id)
		}
		for _, card := range page.Cards {
			if card.ArchivedAt.IsNull() {
				b.cards[card.ID] = card
			} else {
				delete(b.cards, card.ID)
			}
		}
		b.rev, b.epoch, params.Epoch = page.Rev, &page.Epoch, &page.Epoch
	}
	return nil
}

func (b *boardCopy) snapshot() *LiveBoard {
	byColumn := map[int64][]Card{}
	for _, card := range b.cards {
		byColumn[card.ColumnID] = append(byColumn[card.ColumnID], card)
	}
	live := &LiveBoard{Board: *b.board, Cards: map[int64][]Card{}}
	live.Rev, live.Columns = b.rev, slices.Clone(live.Columns)
	for i, column := range live.Columns {
		cards := byColumn[column.ID]
		slices.SortFunc(cards, func(a, b Card) int { return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID)) })
		live.Cards[column.ID], live.Columns[i].Count = cards, int64(len(cards))
	}
	return live
}
