package trello

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// The file is decoded one card or action at a time. These limits bound what that takes and keeps.
const (
	maxEntryBytes = 4 << 20
	maxItems      = 2_000_000
)

const howToExport = "In Trello, open the board's menu and choose “Print, export, and share”, then “Export as JSON”."

var (
	errNotObject = errors.New("not a JSON object")
	errNotList   = errors.New("not a JSON array")
	errTooLarge  = errors.New("an entry is too large")
	errTrailing  = errors.New("text after the JSON")
)

type decoder struct {
	json   *json.Decoder
	source io.Reader
	failed error // what the source last returned
	read   int64
	items  int
	place  string // the top-level key being read
	entry  int    // counts from 1 inside a list
}

func decode(source io.Reader) (*export, error) {
	d := &decoder{source: source}
	d.json = json.NewDecoder(d)
	e := &export{events: map[string][]event{}, archived: map[string]time.Time{}}
	seen, err := d.board(e)
	switch {
	case err != nil:
		return nil, d.explain(err)
	case !seen["lists"] && seen["idList"]:
		return nil, draft.Unreadable("This is the export of a single card, not of a board. %s", howToExport)
	case !seen["lists"] || !seen["cards"]:
		return nil, draft.Unreadable("This JSON is not a Trello board, which has “lists” and “cards”. %s", howToExport)
	}
	return e, nil
}

func (d *decoder) board(e *export) (seen map[string]bool, err error) {
	token, err := d.json.Token()
	if err != nil {
		return nil, err
	}
	if token != json.Delim('{') {
		return nil, errNotObject
	}
	fields := d.fields(e)
	seen = map[string]bool{}
	for d.place = "its start"; d.json.More(); {
		if token, err = d.json.Token(); err != nil {
			return nil, err
		}
		key, _ := token.(string)
		d.place, d.entry = "“"+draft.Shorten(key, 40)+"”", 0
		read, wanted := fields[key]
		if seen[key] {
			return nil, draft.Unreadable("The file has %s twice. Import one board at a time.", d.place)
		}
		if wanted {
			seen[key] = true
		} else {
			read = d.into(&ignored{})
		}
		if err := read(); err != nil {
			return nil, err
		}
	}
	if _, err := d.json.Token(); err != nil {
		return nil, err
	}
	_, err = d.json.Token()
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || err == nil {
		return nil, errTrailing
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return seen, nil
}

func (d *decoder) fields(e *export) map[string]func() error {
	return map[string]func() error{
		"name":       d.into(&e.Name),
		"desc":       d.into(&e.Desc),
		"closed":     d.into(&e.Closed),
		"pluginData": d.into(&e.PluginData),
		"idList":     d.into(&ignored{}),
		"actions":    each(d, e.addAction),
		"lists":      collect(d, &e.Lists, draft.MaxColumns, func(list) int { return 0 }),
		"labels":     collect(d, &e.Labels, maxItems, func(label) int { return 0 }),
		"cards": collect(d, &e.Cards, draft.MaxCards, func(c card) int {
			return len(c.LabelIDs) + len(c.Labels) + len(c.Attachments) + len(c.Fields)
		}),
		"checklists":   collect(d, &e.Checklists, maxItems, func(c checklist) int { return len(c.Items) }),
		"customFields": collect(d, &e.CustomFields, maxItems, func(f customField) int { return len(f.Options) }),
	}
}

func (d *decoder) into(value any) func() error {
	return func() error { return d.json.Decode(value) }
}

// collect reads a list of at most limit entries. parts counts the items inside one.
func collect[T any](d *decoder, entries *[]T, limit int, parts func(T) int) func() error {
	return each(d, func(entry T) error {
		if len(*entries) == limit {
			return draft.Unreadable("The file has more than %d %s, which is the most that can be imported.", limit, d.place)
		}
		*entries = append(*entries, entry)
		d.items += parts(entry)
		return nil
	})
}

// each streams a list, for which null may stand.
func each[T any](d *decoder, use func(T) error) func() error {
	return func() error {
		token, err := d.json.Token()
		if err != nil || token == nil {
			return err
		}
		if token != json.Delim('[') {
			return errNotList
		}
		for d.json.More() {
			d.entry++
			var entry T
			if err := d.json.Decode(&entry); err != nil {
				return err
			}
			if err := use(entry); err != nil {
				return err
			}
			if d.items++; d.items > maxItems {
				return draft.Unreadable("The file has more than %d cards, actions, labels and other items in all.", maxItems)
			}
		}
		_, err = d.json.Token()
		return err
	}
}

// Read feeds the JSON decoder, which holds a whole entry in memory. It fills the buffer,
// because the decoder looks over leading white space again after every read.
func (d *decoder) Read(buffer []byte) (n int, err error) {
	if d.read-d.json.InputOffset() > maxEntryBytes {
		return 0, errTooLarge
	}
	for n < len(buffer) && err == nil {
		var more int
		more, err = d.source.Read(buffer[n:])
		n += more
	}
	d.read, d.failed = d.read+int64(n), err
	return n, err
}

// explain words an error for the person who has the file. Those of the source pass through.
func (d *decoder) explain(err error) error {
	place := d.place
	if d.entry > 0 {
		place = fmt.Sprintf("entry %d of %s", d.entry, place)
	}
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	date, misdated := errors.AsType[*time.ParseError](err)
	ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)

	switch {
	case place == "" && errors.Is(err, io.EOF):
		return draft.Unreadable("The file is empty. %s", howToExport)
	case place == "" && (malformed || mistyped || ended || errors.Is(err, errNotObject) || errors.Is(err, errTooLarge)):
		return draft.Unreadable("The file is not a Trello board in JSON. %s", howToExport)
	case ended:
		return draft.Unreadable("The file ends too soon, at %s. Its download may have been cut short: export it again.", place)
	case malformed:
		return draft.Unreadable("The file is not valid JSON at %s: %s. Export it again.", place, syntax)
	case mistyped && mismatch.Field != "":
		return draft.Unreadable("In %s, “%s” cannot be a JSON %s.", place, mismatch.Field, draft.Shorten(mismatch.Value, 40))
	case mistyped:
		return draft.Unreadable("In the file, %s cannot be a JSON %s.", place, draft.Shorten(mismatch.Value, 40))
	case misdated:
		return draft.Unreadable("In %s, “%s” is not a time such as 2026-03-12T09:30:00Z.", place, draft.Shorten(date.Value, 40))
	case errors.Is(err, errNotList):
		return draft.Unreadable("In the file, %s must be a JSON array.", place)
	case errors.Is(err, errUndated):
		return draft.Unreadable("In the file, %s has no “date”.", place)
	case errors.Is(err, errTooLarge):
		return draft.Unreadable("In the file, %s is larger than 4 MB.", place)
	case errors.Is(err, errTrailing):
		return draft.Unreadable("The file goes on after the board's JSON ends. Import one board at a time.")
	case d.failed != nil && errors.Is(err, d.failed):
		return err
	}
	if _, ok := errors.AsType[draft.UnreadableError](err); ok {
		return err
	}
	return draft.Unreadable("In %s, a time or a number is malformed.", place)
}
