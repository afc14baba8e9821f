package export

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/sheet"
)

// CSV writes a row for each card.
func (b *Board) CSV(ctx context.Context, to io.Writer) error {
	zone, err := time.LoadLocation(b.TimeZone)
	if err != nil {
		return err
	}
	outcomes, err := b.q.ExportOutcomes(ctx, b.id)
	if err != nil {
		return err
	}
	outcomeOf := places(outcomes, func(o dbgen.ExportOutcomesRow) int64 { return o.CardID })
	instant := func(at *time.Time) string {
		if at == nil || at.IsZero() {
			return ""
		}
		return at.In(zone).Format(time.RFC3339)
	}

	if _, err := io.WriteString(to, "\ufeff"); err != nil { // without which Excel does not read UTF-8
		return err
	}
	return b.writeTable(ctx, to, sheet.ExportHeader, func(card dbgen.ExportCardsRow) []string {
		column, outcome := b.columns[b.columnPlaces[card.ColumnID]-1], outcomes[outcomeOf[card.ID]-1]
		var estimate, blocked, parent string
		if card.Estimate != nil {
			estimate = strconv.FormatFloat(*card.Estimate, 'f', -1, 64)
		}
		if card.Blocked {
			blocked = cmp.Or(card.BlockedReason, "yes")
		}
		if number := b.numberOf(card.ParentID); number != 0 {
			parent = strconv.FormatInt(number, 10)
		}
		return []string{
			strconv.FormatInt(card.Number, 10), card.OldKey, card.Title, column.Name, column.Kind, card.Description,
			sheet.JoinList(b.labelNames(card)), sheet.JoinList(b.assigneeNames(card)), day(card.DueDate), estimate, blocked, parent,
			instant(&card.CreatedAt), instant(&outcome.StartedAt), instant(&outcome.FinishedAt), instant(card.ArchivedAt),
		}
	})
}

// Stages writes the day on which each card reached each column, in ActionableAgile's layout.
func (b *Board) Stages(ctx context.Context, to io.Writer) error {
	stages, err := b.q.ExportStages(ctx, b.id)
	if err != nil {
		return err
	}
	dates, err := b.q.ExportStageDates(ctx, b.id)
	if err != nil {
		return err
	}
	datesOf := places(dates, func(d dbgen.ExportStageDatesRow) int64 { return d.CardID })
	return b.writeTable(ctx, to, sheet.StagesHeader(stages), func(card dbgen.ExportCardsRow) []string {
		if datesOf[card.ID] == 0 {
			return nil
		}
		reached, days := dates[datesOf[card.ID]-1], make([]string, len(stages))
		for i, stage := range reached.Stages {
			days[stage-1] = day(&reached.Days[i])
		}
		return slices.Concat([]string{cmp.Or(card.OldKey, strconv.FormatInt(card.Number, 10)), card.Title}, days,
			[]string{sheet.JoinList(b.labelNames(card)), sheet.JoinList(b.assigneeNames(card))})
	})
}

// writeTable leaves out a card whose row is nil.
func (b *Board) writeTable(ctx context.Context, to io.Writer, header []string, rowOf func(dbgen.ExportCardsRow) []string) error {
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
		err = eachRow(ctx, b.cards, b.q.ExportCards, func(card dbgen.ExportCardsRow) error { return write(rowOf(card)) })
	}
	table.Flush()
	return cmp.Or(err, table.Error())
}

func day(date *time.Time) string {
	if date == nil {
		return ""
	}
	return date.Format(time.DateOnly)
}
