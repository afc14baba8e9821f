package publiclink

import (
	"context"
	"strconv"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type findQuestion struct{}

// Find returns the ids of a link and of its board, for a visitor's socket.
func (l *Links) Find(ctx context.Context, link api.LinkHash) (linkID, boardID int64, err error) {
	board, err := visit(ctx, l, link, findQuestion{}, func(_ context.Context, _ *dbgen.Queries, board dbgen.PublicBoardGetRow) (dbgen.PublicBoardGetRow, error) {
		return board, nil
	})
	return board.LinkID, board.ID, err
}

// ReadCards reads what a change's frame tells visitors. The caller checks their link, in the snapshot that q belongs to.
func (*Links) ReadCards(ctx context.Context, q *dbgen.Queries, boardID int64, ids []int64) (api.PublicCardSet, error) {
	columns, err := q.PublicColumnList(ctx, boardID)
	if err != nil {
		return api.PublicCardSet{}, err
	}
	counts := make(map[string]int64, len(columns))
	for _, column := range columns {
		counts[strconv.FormatInt(column.ID, 10)] = int64(column.CardCount)
	}
	rows, err := q.PublicCardList(ctx, dbgen.PublicCardListParams{BoardID: boardID, CardIDs: ids})
	return api.PublicCardSet{Cards: api.Map(rows, api.NewPublicCard), Counts: counts}, err
}
