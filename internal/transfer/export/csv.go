package export

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/sheet"
)

// CSV writes a row for each card.
func (b *Board) CSV(ctx context.Context, to io.Writer) error {
	zone, err := time.LoadLocation(b.TimeZone)
	if err != nil {
		return err
	}
	outcomeOf, err := b.outcomes(ctx)
	if err != nil {
		return err
	}
	instant := func(at *time.Time) string {
		if at == nil || at.IsZero() {
			return ""
		}
		return at.In(zone).Format(time.RFC3339)
	}

	if _, err := io.WriteString(to, "\ufeff"); err != nil { // without which Excel does not read UTF-8
		return err
	}
	return writeTable(ctx, b, to, slices.Concat(sheet.ExportHeader, b.fieldHeaders()), b.fetchRows, func(row tableRow) []string {
		card := row.ExportCardsRow
		column, outcome := b.columns[b.columnPlaces[card.ColumnID]-1], outcomeOf[card.ID]
		var estimate, blocked, parent string
		if card.Fields.Estimate != nil {
			estimate = strconv.FormatFloat(*card.Fields.Estimate, 'f', -1, 64)
		}
		if card.Fields.Blocked {
			blocked = cmp.Or(card.Fields.BlockedReason, "yes")
		}
		if number := b.numberOf(card.ParentID); number != 0 {
			parent = strconv.FormatInt(number, 10)
		}
		return append([]string{
			strconv.FormatInt(card.Number, 10), b.keyOf(card), card.Title, column.Name, column.Kind, card.Description,
			sheet.JoinList(b.labelNames(card)), sheet.JoinList(b.assigneeNames(card)), orEmpty(card.Fields.DueDate), estimate, blocked, parent,
			instant(&card.CreatedAt), instant(&outcome.StartedAt), instant(&outcome.FinishedAt), instant(card.ArchivedAt),
			orEmpty(card.Fields.Priority), orEmpty(card.Fields.StartDate),
			b.enteredAt(row, card.CreatedAt), b.enteredAt(row, outcome.StartedAt),
			sheet.JoinList(row.links["blocked_by"]), sheet.JoinList(row.links["related"]), sheet.JoinList(row.links["duplicate_of"]),
			sheet.JoinComments(api.Map(row.comments, func(c dbgen.ExportCommentsOfCardsRow) sheet.ExportedComment {
				return sheet.ExportedComment{By: c.AuthorName, Date: instant(&c.CreatedAt), Text: c.Body}
			})...),
			instant(b.droppedAt(row)),
		}, b.fieldCells(card)...)
	})
}

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }

// keyOf prefers an imported card's old key, which nothing else in a table would keep.
func (b *Board) keyOf(card dbgen.ExportCardsRow) string {
	return cmp.Or(card.OldKey, b.Key+"-"+strconv.FormatInt(card.Number, 10))
}

func (b *Board) outcomes(ctx context.Context) (map[int64]dbgen.ExportOutcomesRow, error) {
	rows, err := b.q.ExportOutcomes(ctx, b.id)
	byCard := make(map[int64]dbgen.ExportOutcomesRow, len(rows))
	for _, row := range rows {
		byCard[row.CardID] = row
	}
	return byCard, err
}

// writeTable leaves out a card whose row is nil.
func writeTable[Card any](
	ctx context.Context, b *Board, to io.Writer, header []string, fetch func(context.Context, []int64) ([]Card, error), rowOf func(Card) []string,
) error {
	table := csv.NewWriter(to)
	write := func(cells []string) error {
		if cells == nil {
			return nil
		}
		for i, cell := range cells {
			cells[i] = sheet.Escape(cell)
		}
		return table.Write(cells)
	}
	err := write(slices.Clone(header))
	if err == nil {
		err = eachRow(ctx, b.cards, fetch, func(card Card) error { return write(rowOf(card)) })
	}
	table.Flush()
	return cmp.Or(err, table.Error())
}
