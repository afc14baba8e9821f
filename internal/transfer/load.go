package transfer

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

const (
	positionGap = 1 << 20
	// A board with this many cards can make the planner's statistics wrong.
	largeBoard = 1000
	// Each table gets one COPY for a batch. Larger ones are faster, but progress is told only after each, and two are in memory at a time.
	cardsInBatch     = 2500
	mostCardsInBatch = 10_000 // for a board that still has ten batches
	textInBatch      = 4 << 20
)

// build runs fn in the one transaction that makes a board.
func build[T any](ctx context.Context, db *postgres.DB, fn postgres.Func[T]) (T, error) {
	return postgres.Build(ctx, db, func(ctx context.Context, tx pgx.Tx) (T, error) { return fn(ctx, dbgen.New(tx)) })
}

func (h handlers) buildForCaller(ctx context.Context, board *draft.Board, files map[int]storedFile) (api.Board, error) {
	return build(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (api.Board, error) {
		id, err := load(ctx, q, api.UserID(ctx), board, files, nil, func(ImportProgress) {})
		if err != nil {
			return api.Board{}, err
		}
		return api.ReadBoard(ctx, q, id)
	})
}

// load writes a draft that has been fitted, and returns the new board's id. A sample or a copy has no file as its origin.
func load(ctx context.Context, q *dbgen.Queries, owner int64, board *draft.Board, files map[int]storedFile, origin *parsed, tell func(ImportProgress)) (id int64, err error) {
	l := loader{q: q, owner: owner, board: board, files: files, tell: tell}
	if origin != nil {
		l.source = facts.NewSource(board, origin.present)
	}
	l.boardID, err = q.BoardCreate(ctx, dbgen.BoardCreateParams{Actor: owner, Name: board.Name, TimeZone: board.Zone.String()})
	if err != nil {
		return 0, err
	}
	steps := []func(context.Context) error{
		l.people, l.columns, l.labels, l.fields, l.assignIDs, l.drawAttachmentIDs, l.cards, l.keys, l.commentHistory, l.reactions,
		l.shares, l.links, l.repositoryLinks, l.notes, l.canvases, l.formerCards, l.attachments, l.templates, l.schedules, l.views,
	}
	if len(board.Rules) > 0 {
		steps = append(steps, l.rules)
	}
	if origin != nil {
		steps = append(steps, func(ctx context.Context) error { return l.remember(ctx, *origin) })
	}
	if len(board.Cards) >= largeBoard {
		steps = append(steps, q.ImportAnalyze)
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
	owner int64
	board *draft.Board
	files map[int]storedFile // by index into the draft's attachments
	tell  func(ImportProgress)
	// source is nil unless the cards are to be remembered, for a newer export to be compared with.
	source *facts.Source

	boardID                                                         int64
	columnIDs, labelIDs, cardIDs, positions, noteIDs, formerCardIDs []int64 // in the draft's order
	templateIDs                                                     []int64
	idOfNumber                                                      map[int64]int64
	fieldIDs                                                        map[string]string // by name
	memberIDs                                                       map[string]int64  // of the people who were matched, by name
	attachmentIDs                                                   map[int]int64     // by the same index as files
}

func (l *loader) columns(ctx context.Context) error {
	for _, column := range l.board.Columns {
		id, err := appendColumn(ctx, l.q, l.boardID, column)
		if err != nil {
			return err
		}
		l.columnIDs = append(l.columnIDs, id)
	}
	return nil
}

func appendColumn(ctx context.Context, q *dbgen.Queries, boardID int64, column draft.Column) (int64, error) {
	return q.ImportColumn(ctx, dbgen.ImportColumnParams{
		BoardID: boardID, Name: column.Name, Kind: column.Kind, Progress: column.Progress,
		WIPLimit: column.WIPLimit, WIPMode: cmp.Or(column.WIPMode, "soft"), Waiting: column.Waiting && column.Kind == "doing",
		ArchivedAt: column.ArchivedAt, DeletedAt: column.DeletedAt,
	})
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

// assignIDs gives each card a position and an id. Ids rise with numbers, as on any board.
func (l *loader) assignIDs(ctx context.Context) error {
	cards := l.board.Cards
	ids, err := l.q.ImportDrawCardIDs(ctx, int32(len(cards)))
	if err != nil {
		return err
	}
	l.cardIDs, l.positions, l.idOfNumber = make([]int64, len(cards)), make([]int64, len(cards)), make(map[int64]int64, len(cards))
	lastNumber := l.board.LastNumber
	for rank, i := range l.cardsBy(func(i int) int64 { return cards[i].Number }) {
		l.cardIDs[i], l.idOfNumber[cards[i].Number], lastNumber = ids[rank], ids[rank], max(lastNumber, cards[i].Number)
	}
	ends := make([]int64, len(l.columnIDs))
	for i := range cards {
		end := &ends[cards[i].LastVisit().Column]
		*end += positionGap
		l.positions[i] = *end
	}
	return l.q.ImportBoardSettings(ctx, dbgen.ImportBoardSettingsParams{
		BoardID: l.boardID, LastCardNumber: lastNumber, Rollup: cmp.Or(l.board.Rollup, "shares"),
		Description: l.board.Description, Color: l.board.Color,
	})
}

// cardsBy returns the cards' indexes, in order of a key.
func (l *loader) cardsBy(key func(card int) int64) []int {
	order, keys := make([]int, len(l.board.Cards)), make([]int64, len(l.board.Cards))
	for i := range order {
		order[i], keys[i] = i, key(i)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	return order
}

func (l *loader) shares(ctx context.Context) error {
	var pinned dbgen.ImportSharesParams
	for i, card := range l.board.Cards {
		if card.Share != nil {
			pinned.CardIDs, pinned.Shares = append(pinned.CardIDs, l.cardIDs[i]), append(pinned.Shares, *card.Share)
		}
	}
	return l.q.ImportShares(ctx, pinned)
}
