package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/facts"
)

// The board's other writes wait for one chunk of cards.
const cardsAddedInChunk, cardsMergedInChunk = 100, 25

// An updateWriter carries out an update's plan. Its loader writes new cards, comments and files as a first import does.
type updateWriter struct {
	*update

	loader  loader
	numbers map[int]int64 // of the new cards
	places  []int64       // the columns that cards go to
}

// write adds cards before it merges any, so that links find both their ends.
func (u *update) write(ctx context.Context, tell func(ImportProgress)) error {
	w := &updateWriter{update: u}
	if err := w.prepare(ctx); err != nil {
		return err
	}
	progress := ImportProgress{Total: len(u.toAdd) + len(u.toMerge)}
	tell(progress)
	var unlinked []int
	count := func(m *merge) {
		u.count(m)
		if progress.Done++; m.unlinked {
			unlinked = append(unlinked, m.index)
		}
	}
	if err := w.inChunks(ctx, u.toAdd, cardsAddedInChunk, count, func() { tell(progress) }); err != nil {
		return err
	}
	if err := w.inChunks(ctx, u.toMerge, cardsMergedInChunk, count, func() { tell(progress) }); err != nil {
		return err
	}
	// A link that closed a cycle may fit, now that others have been removed.
	return w.inChunks(ctx, unlinked, cardsMergedInChunk, func(m *merge) {
		if m.unlinked {
			u.board.Warnings.AddFor("card", u.board.Cards[m.index].Title, "Parents and links that do not fit with those made here, as by closing a cycle, were left out.")
		}
	}, func() { tell(progress) })
}

// commit runs a write of an owner's that has a revision to itself, since rules and watchers pass over the whole of that.
func commit[T any](ctx context.Context, u *update, fn postgres.Func[T]) (T, error) {
	touches := postgres.Touches{Actor: u.owner, ReadCommitted: true}.And("boards", u.boardID)
	return postgres.Write(ctx, u.DB, touches, func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		if err := u.authorize(ctx, q); err != nil {
			return result, err
		}
		return fn(ctx, q)
	})
}

// prepare adds what the cards need, and numbers the new ones.
func (w *updateWriter) prepare(ctx context.Context) (err error) {
	matched, numbers := w.newMatches(w.parts), []int64{}
	w.parts, err = commit(ctx, w.update, func(ctx context.Context, q *dbgen.Queries) (_ *parts, err error) {
		wanted := api.Map(w.toAdd, func(i int) int64 { return w.board.Cards[i].Number })
		if numbers, err = q.ReimportReserveNumbers(ctx, dbgen.ReimportReserveNumbersParams{BoardID: w.boardID, Wanted: wanted}); err != nil {
			return nil, err
		}
		return w.addParts(ctx, q)
	})
	for _, person := range matched {
		for more := true; more && err == nil; {
			more, err = commit(ctx, w.update, func(ctx context.Context, q *dbgen.Queries) (bool, error) {
				return q.ImportedPersonAssign(ctx, dbgen.ImportedPersonAssignParams{Actor: w.owner, BoardID: w.boardID, Name: person.Name})
			})
		}
	}
	if err != nil {
		return err
	}
	w.numbers = make(map[int]int64, len(numbers))
	for at, i := range w.toAdd {
		if w.numbers[i] = numbers[at]; numbers[at] != w.board.Cards[i].Number && w.board.Cards[i].SourceID+w.board.Cards[i].Key != "" {
			w.board.Warnings.AddFor("card", w.board.Cards[i].Title, "New cards whose numbers were taken here got the next free ones.")
		}
	}
	w.prepareLoader()
	return nil
}

func (w *updateWriter) prepareLoader() {
	cards := w.board.Cards
	l := loader{
		owner: w.owner, board: w.board, boardID: w.boardID, cardIDs: make([]int64, len(cards)), positions: make([]int64, len(cards)),
		idOfNumber: map[int64]int64{}, memberIDs: map[string]int64{},
	}
	for i := range w.board.Columns {
		id := w.parts.ids[w.columnName(i)]
		if l.columnIDs = append(l.columnIDs, id); w.wantedColumns[i] && !w.parts.columns[id].Deleted {
			w.places = append(w.places, id)
		}
	}
	for _, label := range w.board.Labels {
		l.labelIDs = append(l.labelIDs, w.parts.ids[facts.Named(facts.Label, label.Name)])
	}
	for name, match := range w.parts.people {
		l.memberIDs[name] = match.UserID
	}
	for i, key := range w.source.Keys {
		if id := w.known.ids[key]; id != 0 {
			l.idOfNumber[cards[i].Number] = id
		}
	}
	added := map[int64]int64{} // by column
	for _, i := range w.toAdd {
		column := l.columnIDs[cards[i].LastVisit().Column]
		added[column]++
		l.positions[i] = w.parts.columns[column].LastPosition + added[column]*positionGap
	}
	w.loader = l
}

// inChunks takes parents before their children, so that a tree is turned round without passing through a cycle.
func (w *updateWriter) inChunks(ctx context.Context, indexes []int, size int, each func(*merge), afterChunk func()) error {
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(w.board.Depth(a), w.board.Depth(b)) })
	for chunk := range slices.Chunk(indexes, size) {
		merges, err := w.writeChunk(ctx, chunk)
		if err != nil {
			return err
		}
		for _, m := range merges {
			if m.id != 0 {
				w.known.add(w.source.Keys[m.index], m.id)
			}
			each(m)
			delete(w.wantedFiles, m.index)
		}
		afterChunk()
	}
	return nil
}

func (w *updateWriter) writeChunk(ctx context.Context, chunk []int) (merges []*merge, err error) {
	wanted := parsed{board: w.board}
	for _, i := range chunk {
		wanted.present = append(wanted.present, w.wantedFiles[i]...)
	}
	files, err := w.storeFiles(ctx, wanted, func(ImportProgress) {})
	if err == nil {
		merges, err = commit(ctx, w.update, func(ctx context.Context, q *dbgen.Queries) ([]*merge, error) {
			merges, err := w.compare(ctx, q, chunk)
			if err != nil {
				return nil, err
			}
			w.loader.q, w.loader.files = q, maps.Clone(files)
			return merges, w.apply(ctx, slices.DeleteFunc(slices.Clone(merges), func(m *merge) bool { return !m.isNew && m.here == nil }))
		})
	}
	if err != nil {
		for _, stored := range files {
			w.Files.Discard(ctx, stored.id)
		}
	}
	return merges, err
}

// apply writes merges that were made in this transaction.
func (w *updateWriter) apply(ctx context.Context, merges []*merge) error {
	if len(merges) == 0 {
		return nil
	}
	l, q := &w.loader, w.loader.q
	end := dbgen.ReimportEndParams{BoardID: w.boardID}
	if err := w.drawIDs(ctx, merges); err != nil {
		return err
	}
	var rows batch
	edits := []cardEdit{}
	for _, m := range merges {
		comments := len(rows.comments)
		err := w.board.WithTexts(&w.board.Cards[m.index], func() {
			if m.isNew {
				w.addCard(&rows, m)
			} else if len(m.taken) > 0 {
				edits = append(edits, w.edit(&rows, m))
			}
		})
		if err != nil {
			return err
		}
		if m.isNew {
			end.AddedIDs = append(end.AddedIDs, m.id)
		} else if len(rows.comments) > comments {
			end.CommentedIDs = append(end.CommentedIDs, m.id)
		}
	}
	begin := dbgen.ReimportBeginParams{BoardID: w.boardID, CardIDs: api.Map(merges, func(m *merge) int64 { return m.id }), ColumnIDs: w.places}
	for _, step := range []func() error{
		func() error { return q.ReimportBegin(ctx, begin) },
		func() error { return rows.write(ctx, q, false) },
		func() error {
			return q.ReimportEdits(ctx, dbgen.ReimportEditsParams{BoardID: w.boardID, Edits: api.JSON(edits)})
		},
		func() error { return l.attachments(ctx) },
		func() error { return w.link(ctx, merges) },
		func() error { return q.ReimportEnd(ctx, end) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return w.remember(ctx, merges)
}

// drawIDs names the new cards and files, and tells the loader of the files that the cards have already.
func (w *updateWriter) drawIDs(ctx context.Context, merges []*merge) error {
	l, files := &w.loader, map[int]storedFile{}
	added := slices.DeleteFunc(slices.Clone(merges), func(m *merge) bool { return !m.isNew })
	ids, err := l.q.ImportDrawCardIDs(ctx, int32(len(added)))
	if err != nil {
		return err
	}
	for at, m := range added {
		m.id, l.idOfNumber[w.board.Cards[m.index].Number] = ids[at], ids[at]
	}
	had := map[int]int64{}
	for _, m := range merges {
		l.cardIDs[m.index] = m.id
		for _, file := range w.source.Files(m.index) {
			number := w.source.FileNumber(file)
			if stored, isStored := l.files[file]; isStored && (m.isNew || m.takes(facts.FileName(number))) {
				files[file], w.board.Attachments[file].Cover = stored, m.isNew && w.board.Attachments[file].Cover
			} else if m.here != nil {
				if at := slices.IndexFunc(m.here.Files, func(f fileHere) bool { return f.number() == number }); at >= 0 {
					had[file] = m.here.Files[at].ID
				}
			}
		}
	}
	l.files = files
	if err := l.drawAttachmentIDs(ctx); err != nil {
		return err
	}
	maps.Copy(l.attachmentIDs, had)
	return nil
}

// addCard leaves out links, and a parent that is not new too. Either may be refused, so they come later, as changes.
func (w *updateWriter) addCard(to *batch, m *merge) {
	card, labels := &w.board.Cards[m.index], len(to.labels)
	w.loader.addCard(to, m.index)
	row := &to.cards[len(to.cards)-1]
	row.Number = w.numbers[m.index]
	if row.ParentID != nil && (w.numbers[*card.Parent] == 0 || *row.ParentID == 0) {
		row.ParentID, m.unlinked = nil, true
		delete(m.given, facts.Parent)
	}
	for name := range m.given {
		if kind, _ := facts.Split(name); isLink(kind) {
			m.unlinked = true
			delete(m.given, name)
		}
	}

	values := map[string]any{}
	for name, value := range card.Fields {
		id := w.parts.ids[facts.Named(facts.Field, name)]
		if field, known := w.parts.fields[id]; known && field.stored(value) != nil {
			values[strconv.FormatInt(id, 10)] = field.stored(value)
		}
	}
	row.FieldValues = api.JSON(values)
	own := slices.Clone(to.labels[labels:])
	to.labels = to.labels[:labels]
	for _, label := range own { // two of the file's may be one here
		if w.parts.labels[label.LabelID] != "" && !slices.Contains(to.labels[labels:], label) {
			to.labels = append(to.labels, label)
		}
	}
}

// link makes the changes to parents and links. One that is refused is not remembered, so the next import tries again.
func (w *updateWriter) link(ctx context.Context, merges []*merge) error {
	for _, m := range merges {
		for _, name := range m.taken {
			kind, other := facts.Split(name)
			if kind == facts.Parent {
				other = m.given[name]
			} else if !isLink(kind) {
				continue
			}
			made, err := w.loader.q.ReimportLink(ctx, dbgen.ReimportLinkParams{CardID: m.id, Kind: kind, OtherID: w.known.ids[other], Wanted: m.given[name] != ""})
			if err != nil {
				return err
			} else if !made {
				m.unlinked = true
				m.given.Set(name, m.last[name])
			}
		}
	}
	return nil
}

func (w *updateWriter) remember(ctx context.Context, merges []*merge) error {
	rows := dbgen.ReimportSaveFactsParams{BoardID: w.boardID}
	for _, m := range merges {
		rows.Keys, rows.CardIDs, rows.Facts = append(rows.Keys, w.source.Keys[m.index]), append(rows.CardIDs, m.id), append(rows.Facts, api.JSON(m.given))
	}
	return w.loader.q.ReimportSaveFacts(ctx, rows)
}
