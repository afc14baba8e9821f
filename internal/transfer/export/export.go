// Package export writes a board as a file. It reads a few megabytes at a time, so its
// queries must share one snapshot.
package export

import (
	"context"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
)

// A Board is open for export. Cards on other boards have no number here, so links to them are left out.
type Board struct {
	dbgen.ExportBoardRow

	// Attachments are those that JSON has listed, in its order.
	Attachments []dbgen.ExportAttachmentsRow

	q            *dbgen.Queries
	id, exporter int64
	copiedAt     *time.Time // nil, unless it was opened for a copy
	columns      []dbgen.ExportColumnsRow
	labels       []dbgen.ExportLabelsRow
	fields       []dbgen.FieldSummary
	views        []dbgen.ViewListSharedRow
	rules        []dbgen.RuleSummary
	cards        []listed // in the board's order
	formerCards  []dbgen.ExportListDeparturesRow
	numbers      map[int64]int64
	members      map[int64]string
	templates    []dbgen.CardTemplateSummary
	schedules    []dbgen.ScheduleSummary

	columnPlaces, labelPlaces, templatePlaces map[int64]int // by id, from 1
}

// Open prepares a board for export. The caller must have checked access.
func Open(ctx context.Context, q *dbgen.Queries, id, exporter int64) (*Board, error) {
	b, err := openWithoutCards(ctx, q, id, exporter)
	if err != nil {
		return nil, err
	}
	cards, err := q.ExportListCards(ctx, id)
	if err != nil {
		return nil, err
	}
	b.cards, b.numbers = make([]listed, len(cards)), make(map[int64]int64, len(cards))
	for i, card := range cards {
		b.cards[i], b.numbers[card.ID] = listed{card.ID, card.Size}, card.Number
	}
	b.formerCards, err = q.ExportListDepartures(ctx, id)
	return b, err
}

func openWithoutCards(ctx context.Context, q *dbgen.Queries, id, exporter int64) (b *Board, err error) {
	b = &Board{q: q, id: id, exporter: exporter, members: map[int64]string{}, numbers: map[int64]int64{}}
	if b.ExportBoardRow, err = q.ExportBoard(ctx, id); err != nil {
		return nil, err
	}
	if b.columns, err = q.ExportColumns(ctx, id); err != nil {
		return nil, err
	}
	if b.rules, err = q.RuleList(ctx, id); err != nil {
		return nil, err
	}
	if b.labels, err = q.ExportLabels(ctx, id); err != nil {
		return nil, err
	}
	if b.fields, err = q.FieldList(ctx, id); err != nil {
		return nil, err
	}
	if err = b.listTemplates(ctx); err != nil {
		return nil, err
	}
	if b.views, err = q.ViewListShared(ctx, id); err != nil {
		return nil, err
	}
	b.columnPlaces = places(b.columns, func(c dbgen.ExportColumnsRow) int64 { return c.ID })
	b.labelPlaces = places(b.labels, func(l dbgen.ExportLabelsRow) int64 { return l.ID })

	members, err := q.ExportMembers(ctx, id)
	for _, member := range members {
		b.members[member.ID] = member.Name
	}
	return b, err
}

func places[T any](rows []T, id func(T) int64) map[int64]int {
	places := make(map[int64]int, len(rows))
	for i, row := range rows {
		places[id(row)] = i + 1
	}
	return places
}

// numberOf is 0 for no card, and for one on another board.
func (b *Board) numberOf(id *int64) int64 {
	if id == nil {
		return 0
	}
	return b.numbers[*id]
}

// listed is the id and size of a row that will be fetched in a batch.
type listed = struct {
	ID   int64
	Size int32
}

// inBatches hands over the ids in order, a thousand or a few megabytes at a time.
func inBatches[Row ~listed](rows []Row, use func(ids []int64) error) error {
	const maxRows, maxBytes = 1000, 4 << 20
	for len(rows) > 0 {
		var ids []int64
		for size := 0; len(rows) > 0 && len(ids) < maxRows && size < maxBytes; rows = rows[1:] {
			row := listed(rows[0])
			ids, size = append(ids, row.ID), size+int(row.Size)
		}
		if err := use(ids); err != nil {
			return err
		}
	}
	return nil
}

// eachRow fetches the listed rows, and uses them in order.
func eachRow[Listed ~listed, Row any](ctx context.Context, list []Listed, fetch func(context.Context, []int64) ([]Row, error), use func(Row) error) error {
	return inBatches(list, func(ids []int64) error {
		rows, err := fetch(ctx, ids)
		for i := 0; err == nil && i < len(rows); i++ {
			err = use(rows[i])
		}
		return err
	})
}

func (b *Board) labelNames(card dbgen.ExportCardsRow) (names []string) {
	for _, id := range card.LabelIDs {
		names = append(names, b.labels[b.labelPlaces[id]-1].Name)
	}
	return names
}

func (b *Board) assigneeNames(card dbgen.ExportCardsRow) []string {
	names := card.OldAssignees
	for _, id := range card.AssigneeIDs {
		names = append(names, b.members[id])
	}
	slices.Sort(names)
	return names
}
