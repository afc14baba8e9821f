package export

import (
	"context"
	"strconv"
	"time"

	"example.com/laneway/internal/dbgen"
)

// A tableRow is a card with what its row in a CSV file tells besides.
type tableRow struct {
	dbgen.ExportCardsRow

	visits   []dbgen.ExportVisitsRow
	links    map[string][]string // the numbers of cards on this board, by kind
	comments []dbgen.ExportCommentsOfCardsRow
}

func (b *Board) fetchRows(ctx context.Context, ids []int64) ([]tableRow, error) {
	cards, err := b.q.ExportCards(ctx, ids)
	if err != nil {
		return nil, err
	}
	rows, byID := make([]tableRow, len(cards)), make(map[int64]*tableRow, len(cards))
	for i, card := range cards {
		rows[i], byID[card.ID] = tableRow{ExportCardsRow: card, links: map[string][]string{}}, &rows[i]
	}

	visits, err := b.q.ExportVisits(ctx, dbgen.ExportVisitsParams{IDs: ids, BoardID: b.id})
	if err != nil {
		return nil, err
	}
	for _, visit := range visits {
		byID[visit.CardID].visits = append(byID[visit.CardID].visits, visit)
	}
	links, err := b.q.ExportLinks(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		if row, number := byID[link.CardID], b.numbers[link.OtherID]; number != 0 {
			row.links[link.Kind] = append(row.links[link.Kind], strconv.FormatInt(number, 10))
		}
	}
	comments, err := b.q.ExportCommentsOfCards(ctx, ids)
	for _, comment := range comments {
		byID[comment.CardID].comments = append(byID[comment.CardID].comments, comment)
	}
	return rows, err
}

// enteredAt names the column that a card entered at that moment, if it is known to have entered one.
func (b *Board) enteredAt(row tableRow, at time.Time) string {
	var nearest *dbgen.ExportVisitsRow
	for i, visit := range row.visits {
		if apart := visit.EnteredAt.Sub(at).Abs(); apart < time.Second && !visit.HistoryMissing && (nearest == nil || apart < nearest.EnteredAt.Sub(at).Abs()) {
			nearest = &row.visits[i]
		}
	}
	if nearest == nil {
		return ""
	}
	return b.columns[b.columnPlaces[nearest.ColumnID]-1].Name
}

// droppedAt is when a card came to the dropped column that it is in, if that is known.
func (b *Board) droppedAt(row tableRow) *time.Time {
	if len(row.visits) == 0 || b.columns[b.columnPlaces[row.ColumnID]-1].Kind != "dropped" {
		return nil
	}
	if last := row.visits[len(row.visits)-1]; !last.EntryUnknown {
		return &last.EnteredAt
	}
	return nil
}
