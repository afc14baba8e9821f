package transfer

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/draft"
)

const (
	positionGap = 1 << 20
	// A board with this many cards can make the planner's statistics wrong.
	largeBoard = 1000
)

// build runs fn in the one transaction that makes a board.
func build[T any](ctx context.Context, db *postgres.DB, fn postgres.Func[T]) (T, error) {
	return postgres.Build(ctx, db, func(ctx context.Context, tx pgx.Tx) (T, error) { return fn(ctx, dbgen.New(tx)) })
}

// load writes a draft that has been fitted, and returns the new board's id. Each large
// table gets one COPY, so its statement triggers run once.
func load(ctx context.Context, q *dbgen.Queries, owner int64, board *draft.Board) (id int64, err error) {
	l := loader{q: q, board: board}
	l.boardID, err = q.BoardCreate(ctx, dbgen.BoardCreateParams{Actor: owner, Name: board.Name, TimeZone: board.Zone.String()})
	if err != nil {
		return 0, err
	}
	steps := []func(context.Context) error{l.columns, l.labels, l.cards, l.memberships, l.tags, l.comments}
	if len(board.Cards) >= largeBoard {
		steps = []func(context.Context) error{l.columns, l.labels, l.cards, q.ImportReplan, l.memberships, l.tags, l.comments, q.ImportAnalyze}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return 0, err
		}
	}
	return l.boardID, nil
}

type loader struct {
	q     *dbgen.Queries
	board *draft.Board

	boardID                      int64
	columnIDs, labelIDs, cardIDs []int64 // in the draft's order
}

func (l *loader) columns(ctx context.Context) error {
	for i, column := range l.board.Columns {
		id, err := l.q.ImportColumn(ctx, dbgen.ImportColumnParams{
			BoardID: l.boardID, Name: column.Name, Kind: column.Kind, Position: int32(i + 1),
			WIPLimit: column.WIPLimit, ArchivedAt: column.ArchivedAt,
		})
		if err != nil {
			return err
		}
		l.columnIDs = append(l.columnIDs, id)
	}
	return nil
}

func (l *loader) labels(ctx context.Context) error {
	for _, label := range l.board.Labels {
		id, err := l.q.ImportLabel(ctx, dbgen.ImportLabelParams{BoardID: l.boardID, Name: label.Name, Color: label.Color})
		if err != nil {
			return err
		}
		l.labelIDs = append(l.labelIDs, id)
	}
	return nil
}

func (l *loader) cards(ctx context.Context) (err error) {
	if l.cardIDs, err = l.q.ImportDrawCardIDs(ctx, int32(len(l.board.Cards))); err != nil {
		return err
	}
	rows, lastNumber := make([]dbgen.ImportCardsParams, len(l.board.Cards)), int64(0)
	for i, card := range l.board.Cards {
		rows[i] = dbgen.ImportCardsParams{
			ID: l.cardIDs[i], BoardID: l.boardID, Number: card.Number, Title: card.Title, Description: card.Description,
			DueDate: card.Due, Estimate: card.Estimate, Blocked: card.BlockedReason != "", BlockedReason: card.BlockedReason,
			CreatedAt: card.CreatedAt.Truncate(time.Millisecond), CreatedAtEstimated: card.CreatedAtEstimated,
			ArchivedAt: card.LastVisit().LeftAt,
		}
		lastNumber = max(lastNumber, card.Number)
	}
	if _, err := l.q.ImportCards(ctx, rows); err != nil {
		return err
	}
	return l.q.ImportLastCardNumber(ctx, dbgen.ImportLastCardNumberParams{BoardID: l.boardID, LastCardNumber: lastNumber})
}

// memberships keeps each card's visits in order, since ids settle those of the same instant.
func (l *loader) memberships(ctx context.Context) error {
	var rows []dbgen.ImportMembershipsParams
	positions := make([]int64, len(l.columnIDs))
	for i, card := range l.board.Cards {
		position := &positions[card.LastVisit().Column]
		*position += positionGap
		for _, visit := range card.Visits {
			rows = append(rows, dbgen.ImportMembershipsParams{
				BoardID: l.boardID, ColumnID: l.columnIDs[visit.Column], CardID: l.cardIDs[i], Position: *position,
				EnteredAt: visit.EnteredAt, LeftAt: visit.LeftAt, HistoryMissing: visit.HistoryMissing,
				MovedBy: orNull(visit.By.UserID), MovedByName: orNull(visit.By.Name),
			})
		}
	}
	_, err := l.q.ImportMemberships(ctx, rows)
	return err
}

func (l *loader) tags(ctx context.Context) error {
	var labels []dbgen.ImportCardLabelsParams
	var assignees []dbgen.ImportCardAssigneesParams
	for i, card := range l.board.Cards {
		for _, label := range card.Labels {
			labels = append(labels, dbgen.ImportCardLabelsParams{BoardID: l.boardID, CardID: l.cardIDs[i], LabelID: l.labelIDs[label]})
		}
		for _, user := range card.Assignees {
			assignees = append(assignees, dbgen.ImportCardAssigneesParams{BoardID: l.boardID, CardID: l.cardIDs[i], UserID: user})
		}
	}
	if _, err := l.q.ImportCardLabels(ctx, labels); err != nil {
		return err
	}
	_, err := l.q.ImportCardAssignees(ctx, assignees)
	return err
}

func (l *loader) comments(ctx context.Context) error {
	var rows []dbgen.ImportCommentsParams
	for i, card := range l.board.Cards {
		for _, comment := range card.Comments {
			rows = append(rows, dbgen.ImportCommentsParams{
				CardID: l.cardIDs[i], Body: comment.Body, CreatedAt: comment.CreatedAt,
				AuthorID: orNull(comment.By.UserID), AuthorName: orNull(comment.By.Name),
			})
		}
	}
	_, err := l.q.ImportComments(ctx, rows)
	return err
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}
