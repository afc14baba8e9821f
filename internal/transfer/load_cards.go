package transfer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

// cards makes each batch while the database is busy with the one before.
func (l *loader) cards(ctx context.Context) error {
	var writing errgroup.Group
	defer writing.Wait() //nolint:errcheck // it has been checked, unless there was a panic
	progress := ImportProgress{Total: len(l.board.Cards)}
	for order := l.writingOrder(); progress.Done < len(order); {
		rows, err := l.nextBatch(order[progress.Done:])
		if err = cmp.Or(writing.Wait(), err); err != nil {
			return err
		}
		l.tell(progress)
		writing.Go(func() error { return rows.write(ctx, l.q, len(l.board.Cards) >= largeBoard) })
		progress.Done += len(rows.cards)
	}
	if err := writing.Wait(); err != nil {
		return err
	}
	l.tell(progress)
	return nil
}

// writingOrder is that of the ids, in which indexes take entries fastest. But a parent comes before its children,
// so that no card is updated, which would enter it in every index again.
func (l *loader) writingOrder() []int {
	order, added := make([]int, 0, len(l.cardIDs)), make([]bool, len(l.cardIDs))
	var add func(card int)
	add = func(card int) {
		if added[card] {
			return
		}
		if parent := l.board.Cards[card].Parent; parent != nil {
			add(*parent)
		}
		order, added[card] = append(order, card), true
	}
	for _, card := range l.cardsBy(func(i int) int64 { return l.cardIDs[i] }) {
		add(card)
	}
	return order
}

// nextBatch takes as many of the cards as fit.
func (l *loader) nextBatch(indexes []int) (*batch, error) {
	rows, textBytes, commentOrder := new(batch), 0, map[int64]int{}
	size := min(max(len(l.cardIDs)/10, cardsInBatch), mostCardsInBatch)
	for _, i := range indexes[:min(len(indexes), size)] {
		card := &l.board.Cards[i]
		err := l.board.WithTexts(card, func() {
			l.addCard(rows, i)
			textBytes += card.TextBytes()
			if l.source != nil {
				rows.facts = append(rows.facts, dbgen.ReimportFirstFactsParams{
					BoardID: l.boardID, Key: l.source.Keys[i], CardID: l.cardIDs[i], Facts: api.JSON(l.source.Of(i)),
				})
			}
		})
		if err != nil {
			return nil, err
		}
		if commentOrder[l.cardIDs[i]] = l.board.Depth(i)*len(l.cardIDs) + i; textBytes >= textInBatch {
			break
		}
	}
	// Comments get their ids as in every release: by their card's depth, and then its place in the file.
	slices.SortStableFunc(rows.comments, func(a, b dbgen.ImportCommentsParams) int { return commentOrder[a.CardID] - commentOrder[b.CardID] })
	return rows, nil
}

// A batch is the rows of some cards, in every table.
type batch struct {
	cards       []dbgen.ImportCardsParams
	memberships []dbgen.ImportMembershipsParams
	labels      []dbgen.ImportCardLabelsParams
	assignees   []dbgen.ImportCardAssigneesParams
	comments    []dbgen.ImportCommentsParams
	changes     []dbgen.ImportChangesParams
	revisions   []dbgen.ImportRevisionsParams
	facts       []dbgen.ReimportFirstFactsParams
}

func (b *batch) write(ctx context.Context, q *dbgen.Queries, replan bool) (err error) {
	copyRows(ctx, &err, q.ImportCards, b.cards)
	if replan && err == nil {
		err = q.ImportReplan(ctx)
	}
	copyRows(ctx, &err, q.ImportMemberships, b.memberships)
	if len(b.cards) > 0 && err == nil {
		err = q.ImportPlacedCards(ctx, api.Map(b.cards, func(card dbgen.ImportCardsParams) int64 { return card.ID }))
	}
	copyRows(ctx, &err, q.ImportCardLabels, b.labels)
	copyRows(ctx, &err, q.ImportCardAssignees, b.assignees)
	copyRows(ctx, &err, q.ImportComments, b.comments)
	copyRows(ctx, &err, q.ImportChanges, b.changes)
	copyRows(ctx, &err, q.ImportRevisions, b.revisions)
	copyRows(ctx, &err, q.ReimportFirstFacts, b.facts)
	return err
}

// copyRows does nothing once err is set.
func copyRows[Row any](ctx context.Context, err *error, into func(context.Context, []Row) (int64, error), rows []Row) {
	if *err == nil && len(rows) > 0 {
		_, *err = into(ctx, rows)
	}
}

func (l *loader) addCard(to *batch, index int) {
	card, id := &l.board.Cards[index], l.cardIDs[index]
	row := dbgen.ImportCardsParams{
		ID: id, BoardID: l.boardID, Number: card.Number, OldKey: api.OrNull(card.Key), Title: card.Title, Description: l.withIDs(card.Description),
		Version: max(card.Saved.Version, 1), SavedBy: api.OrNull(card.Saved.By.UserID), SavedByName: api.OrNull(card.Saved.By.Name), SavedAt: card.Saved.At,
		Priority: card.Priority, StartDate: cardfield.ParseDate(card.StartDate), FieldValues: l.fieldValues(card.Fields),
		DueDate: cardfield.ParseDate(card.DueDate), Estimate: card.Estimate, Blocked: card.Blocked || card.BlockedReason != "", BlockedReason: card.BlockedReason,
		OldAssignees: []string{}, CommentCount: int32(len(card.Comments)),
		CreatedAt: card.CreatedAt.Truncate(time.Millisecond), CreatedAtEstimated: card.CreatedAtEstimated, ArchivedAt: card.LastVisit().LeftAt,
	}
	if first := card.Visits[0]; !first.HistoryMissing {
		row.CreatedBy = api.OrNull(first.By.UserID)
	}
	if card.Parent != nil {
		row.ParentID = &l.cardIDs[*card.Parent]
	}
	first := len(to.assignees)
	for _, person := range card.Assignees {
		assignee := dbgen.ImportCardAssigneesParams{BoardID: l.boardID, CardID: id, UserID: cmp.Or(person.UserID, l.memberIDs[person.Name])}
		if assignee.UserID == 0 {
			row.OldAssignees = append(row.OldAssignees, person.Name)
		} else if !slices.Contains(to.assignees[first:], assignee) {
			to.assignees = append(to.assignees, assignee)
		}
	}
	to.cards = append(to.cards, row)
	for _, label := range card.Labels {
		to.labels = append(to.labels, dbgen.ImportCardLabelsParams{BoardID: l.boardID, CardID: id, LabelID: l.labelIDs[label]})
	}
	l.addPast(to, index)
}

// recordedAs is the reverse of the SQL function history_field.
var recordedAs = map[string]string{"parent": "parent_id", "label": "label_ids", "assignee": "assignee_ids"}

// addPast keeps each list in order, since ids settle what happened at the same instant.
// The past is revision 0 of the board's record, where commands are numbered by their time.
func (l *loader) addPast(to *batch, index int) {
	card, id := &l.board.Cards[index], l.cardIDs[index]
	updatedAt := card.UpdatedAt().Truncate(time.Millisecond)
	for _, visit := range card.Visits {
		to.memberships = append(to.memberships, dbgen.ImportMembershipsParams{
			BoardID: l.boardID, ColumnID: l.columnIDs[visit.Column], CardID: id, Position: l.positions[index],
			EnteredAt: visit.EnteredAt, LeftAt: visit.LeftAt, HistoryMissing: visit.HistoryMissing, EntryUnknown: visit.EntryUnknown,
			MovedBy: api.OrNull(visit.By.UserID), MovedByName: api.OrNull(visit.By.Name),
			Command: visit.EnteredAt.UnixMicro(), UpdatedAt: updatedAt,
		})
	}
	for _, comment := range card.Comments {
		to.comments = append(to.comments, l.commentRow(id, comment))
	}
	for _, change := range card.Changes {
		if cardfield.NamesCard(change.Field) {
			change.From, change.To = l.idAsText(change.From), l.idAsText(change.To)
		}
		to.changes = append(to.changes, dbgen.ImportChangesParams{
			CardID: id, BoardID: l.boardID, Field: cmp.Or(recordedAs[change.Field], change.Field), OldValue: change.From, NewValue: change.To,
			ActorID: api.OrNull(change.By.UserID), ActorName: api.OrNull(change.By.Name), At: change.At, Command: change.At.UnixMicro(),
		})
	}
	to.revisions = append(to.revisions, revisionRows(dbgen.ImportRevisionsParams{CardID: &id}, card.Revisions, l.withIDs)...)
}

func (l *loader) commentRow(cardID int64, comment draft.Comment) dbgen.ImportCommentsParams {
	return dbgen.ImportCommentsParams{
		CardID: cardID, Body: l.withIDs(comment.Body), CreatedAt: comment.CreatedAt, EditedAt: comment.EditedAt,
		AuthorID: api.OrNull(comment.By.UserID), AuthorName: api.OrNull(comment.By.Name),
	}
}

func (l *loader) commentHistory(ctx context.Context) error {
	return l.q.ImportCommentHistory(ctx, l.boardID)
}

func (l *loader) idAsText(number *string) *string {
	if number == nil {
		return nil
	}
	parsed, _ := strconv.ParseInt(*number, 10, 64) // 0 is no card's
	if id, known := l.idOfNumber[parsed]; known {
		return new(strconv.FormatInt(id, 10))
	}
	return nil
}

// revisionRows fills in copies of a row that names their card, note or canvas.
func revisionRows(row dbgen.ImportRevisionsParams, revisions []draft.Revision, relink func(string) string) (rows []dbgen.ImportRevisionsParams) {
	for _, revision := range revisions {
		row.Version, row.Title, row.Body, row.SavedAt = revision.Version, revision.Title, relink(revision.Body), *revision.At
		row.SavedBy, row.SavedByName, row.SetAside = api.OrNull(revision.By.UserID), api.OrNull(revision.By.Name), revision.SetAside
		rows = append(rows, row)
	}
	return rows
}
