package export

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/native"
)

// JSON writes all of the board, with each entry of a list on a line of its own.
func (b *Board) JSON(ctx context.Context, to io.Writer) error {
	exporter, err := b.q.ImportPerson(ctx, b.exporter)
	if err != nil {
		return err
	}
	w := &jsonWriter{Board: b, to: to}
	if w.notes, err = b.q.ExportListNotes(ctx, dbgen.ExportListNotesParams{BoardID: b.id, WithArchived: !b.isCopy()}); err != nil {
		return err
	}
	w.notePlaces = places(w.notes, func(n dbgen.ExportListNotesRow) int64 { return n.ID })
	if err := w.listAttachments(ctx); err != nil {
		return err
	}
	err = w.write(fmt.Sprintf(`{"format":%q,"version":%d,"board":`, native.Format, native.Version), native.Board{
		Name: b.Name, TimeZone: b.TimeZone, Rollup: b.Rollup, LastCardNumber: b.LastCardNumber, ExportedBy: exporter.Email,
		Description: b.Description, Color: b.Color, Key: b.Key, FormerKeys: b.FormerKeys,
	})
	type list struct {
		key   string
		write func(context.Context) error
	}
	lists := []list{
		{"columns", w.writeColumns},
		{"labels", w.writeLabels},
		{"cards", w.writeCards},
		{"comments", w.writeComments},
		{"notes", w.writeNotes},
		{"canvases", w.writeCanvases},
		{"revisions", w.writeRevisions},
	}
	if b.isCopy() {
		lists = slices.DeleteFunc(lists, func(l list) bool { return l.key == "comments" || l.key == "revisions" })
	}
	if len(b.fields) > 0 {
		lists = append(lists, list{"fields", w.writeFields})
	}
	if len(b.templates) > 0 {
		lists = append(lists, list{"templates", w.writeTemplates})
	}
	if len(b.schedules) > 0 {
		lists = append(lists, list{"schedules", w.writeSchedules})
	}
	if len(b.views) > 0 {
		lists = append(lists, list{"views", w.writeViews})
	}
	if len(b.formerCards) > 0 {
		lists = append(lists, list{"former_cards", w.writeFormerCards})
	}
	if len(b.Attachments) > 0 {
		lists = append(lists, list{"attachments", w.writeAttachments})
	}
	if len(b.rules) > 0 {
		lists = append(lists, list{"rules", w.writeRules})
	}
	for _, list := range lists {
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(to, ",\n%q:[", list.key); err != nil {
			return err
		}
		w.separator = "\n"
		if err = list.write(ctx); err == nil {
			_, err = io.WriteString(to, "]")
		}
	}
	if err == nil {
		_, err = io.WriteString(to, "}\n")
	}
	return err
}

type jsonWriter struct {
	*Board

	to        io.Writer
	separator string // before the next entry

	notes                                      []dbgen.ExportListNotesRow
	notePlaces, canvasPlaces, attachmentPlaces map[int64]int
}

func (w *jsonWriter) write(prefix string, value any) error {
	text := bytes.NewBufferString(prefix)
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.to.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
	return err
}

func (w *jsonWriter) add(entry any) error {
	separator := w.separator
	w.separator = ",\n"
	return w.write(separator, entry)
}

func (w *jsonWriter) person(id *int64, name string) native.Person {
	return native.Person{Name: name, Exporter: id != nil && *id == w.exporter}
}

func (w *jsonWriter) save(version int64, by *int64, byName string, at *time.Time) native.Save {
	if w.isCopy() {
		return native.Save{Version: 1, SavedBy: native.Person{Exporter: true}, SavedAt: w.copiedAt}
	}
	return native.Save{Version: version, SavedBy: w.person(by, byName), SavedAt: at}
}

func (w *jsonWriter) writeColumns(context.Context) error {
	for _, c := range w.columns {
		err := w.add(native.Column{
			Name: c.Name, Kind: c.Kind, Progress: c.Progress, WIPLimit: c.WIPLimit, WIPMode: c.WIPMode, Waiting: c.Waiting,
			ArchivedAt: c.ArchivedAt, DeletedAt: c.DeletedAt,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) writeLabels(context.Context) error {
	for _, label := range w.labels {
		if err := w.add(native.Label{Name: label.Name, Color: label.Color}); err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) writeNotes(ctx context.Context) error {
	return eachRow(ctx, w.notes, w.q.ExportNotes, func(n dbgen.ExportNotesRow) error {
		note := native.Document{ArchivedAt: n.ArchivedAt, Content: native.Content{
			Title: n.Title, Body: w.withPlaces(n.Body), Save: w.save(n.Version, n.SavedBy, n.SavedByName, &n.SavedAt),
		}}
		for _, id := range n.CardIDs {
			if number := w.numbers[id]; number != 0 {
				note.Cards = append(note.Cards, number)
			}
		}
		slices.Sort(note.Cards)
		return w.add(note)
	})
}

func (w *jsonWriter) writeCanvases(ctx context.Context) error {
	list, err := w.q.ExportListCanvases(ctx, dbgen.ExportListCanvasesParams{BoardID: w.id, WithArchived: !w.isCopy()})
	if err != nil {
		return err
	}
	w.canvasPlaces = places(list, func(c dbgen.ExportListCanvasesRow) int64 { return c.ID })
	return eachRow(ctx, list, w.q.ExportCanvases, func(c dbgen.ExportCanvasesRow) error {
		scene, err := w.withNumbers(c.Scene)
		if err != nil {
			return err
		}
		return w.add(native.Document{ArchivedAt: c.ArchivedAt, Content: native.Content{
			Title: c.Title, Scene: scene, Save: w.save(c.Version, c.SavedBy, c.SavedByName, &c.SavedAt),
		}})
	})
}

func (w *jsonWriter) withNumbers(scene []byte) ([]byte, error) {
	return draft.Renumber(scene, func(id int64) int64 { return w.numbers[id] })
}

func (w *jsonWriter) writeRevisions(ctx context.Context) error {
	list, err := w.q.ExportListRevisions(ctx, w.id)
	if err != nil {
		return err
	}
	return eachRow(ctx, list, w.q.ExportRevisions, func(r dbgen.ExportRevisionsRow) (err error) {
		revision := native.Revision{Card: w.numberOf(r.CardID), SetAside: r.SetAside, Content: native.Content{
			Title: r.Title, Body: w.withPlaces(r.Body), Save: w.save(r.Version, r.SavedBy, r.SavedByName, &r.SavedAt),
		}}
		if r.NoteID != nil {
			revision.Note = w.notePlaces[*r.NoteID]
		} else if r.CanvasID != nil {
			revision.Canvas, revision.Body = w.canvasPlaces[*r.CanvasID], ""
			if revision.Scene, err = w.withNumbers([]byte(r.Body)); err != nil {
				return err
			}
		}
		return w.add(revision)
	})
}
