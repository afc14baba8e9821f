package export

import (
	"context"
	"io"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/sheet"
)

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
	outcomeOf, err := b.outcomes(ctx)
	if err != nil {
		return err
	}
	names := make([]string, len(stages))
	for i, stage := range stages {
		names[i] = stage.ColumnName
	}
	datesOf := places(dates, func(d dbgen.ExportStageDatesRow) int64 { return d.CardID })
	header := slices.Concat(sheet.StagesHeader(names), sheet.UnknownsHeader)
	return writeTable(ctx, b, to, header, b.q.ExportCards, func(card dbgen.ExportCardsRow) []string {
		if datesOf[card.ID] == 0 {
			return nil
		}
		reached, days := dates[datesOf[card.ID]-1], make([]string, len(stages))
		for i, stage := range reached.Stages {
			// A date there would give the card a cycle time, in any tool that reads the file.
			if stages[stage-1].Kind != "doing" || !outcomeOf[card.ID].NeverStarted {
				days[stage-1] = reached.Days[i].Format(time.DateOnly)
			}
		}
		return slices.Concat([]string{b.keyOf(card), card.Title}, days,
			[]string{sheet.JoinList(b.labelNames(card)), sheet.JoinList(b.assigneeNames(card))}, unknowns(stages, reached, outcomeOf[card.ID]))
	})
}

// unknowns gives the cells under UnknownsHeader. Dates cannot say these things, since an empty one means a skipped stage.
func unknowns(stages []dbgen.ExportStagesRow, reached dbgen.ExportStageDatesRow, outcome dbgen.ExportOutcomesRow) []string {
	var gaps []string
	var undated string
	startHidden := outcome.StartedAt.IsZero() && !outcome.NeverStarted // perhaps by a gap whose stage a move back has erased
	for i, number := range reached.Stages {
		stage := stages[number-1]
		begun := stage.Kind != "todo"
		if reached.AfterGap[i] || startHidden && begun {
			gaps = append(gaps, stage.ColumnName)
		}
		startHidden = startHidden && !begun
		if stage.Kind == "done" && outcome.FinishedAt.IsZero() {
			undated = "yes"
		}
	}
	return []string{sheet.JoinList(gaps), undated}
}
