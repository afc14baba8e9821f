// Package jsonfile reads a large JSON object one list entry at a time, in bounded memory,
// and says in plain words where a file goes wrong.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"example.com/laneway/internal/jsoncheck"
	"example.com/laneway/internal/transfer/draft"
)

type Format struct {
	Tool           string // whose format it is
	Advice         string // how to get a good file
	EntryMegabytes int
	Strict         bool // unknown keys are refused
}

// Fields has a function to read the value of each top-level key.
type Fields map[string]func() error

// A FaultError says what is wrong with the entry being read, as the end of a sentence: "has no date".
type FaultError string

func (e FaultError) Error() string { return string(e) }

// Ignored takes any value, and keeps nothing of it.
type Ignored struct{}

func (*Ignored) UnmarshalJSON([]byte) error { return nil }

var (
	errNotObject = errors.New("not a JSON object")
	errNotList   = errors.New("not a JSON array")
	errTooLarge  = errors.New("an entry is too large")
	errTrailing  = errors.New("text after the JSON")
)

type Decoder struct {
	format Format
	json   *json.Decoder
	source io.Reader
	failed error // what the source last returned
	read   int64
	items  int
	depth  int
	place  string // the key being read
	entry  int    // counts from 1 inside a list

	unchecked bytes.Buffer // the end of what has been read
	// Warnings says what decoding changed.
	Warnings draft.Warnings
	warned   bool
}

func NewDecoder(source io.Reader, format Format) *Decoder {
	d := &Decoder{source: source, format: format}
	d.json = json.NewDecoder(d)
	if format.Strict {
		d.json.DisallowUnknownFields()
	}
	return d
}

// Decode reads the source to its end, and returns which of the fields it had.
func (d *Decoder) Decode(fields Fields) (seen map[string]bool, err error) {
	if seen, err = d.object(fields); err == nil {
		err = d.end()
	}
	if err != nil {
		return nil, d.explain(err)
	}
	return seen, nil
}

func (d *Decoder) object(fields Fields) (seen map[string]bool, err error) {
	token, err := d.json.Token()
	if err != nil {
		return nil, err
	}
	if token != json.Delim('{') {
		return nil, errNotObject
	}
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
		switch {
		case wanted:
			seen[key] = true
		case d.format.Strict:
			return nil, FaultError("is not part of the format")
		default:
			read = d.Into(&Ignored{})
		}
		if err := read(); err != nil {
			return nil, err
		}
		d.checkText()
	}
	_, err = d.json.Token()
	return seen, err
}

func (d *Decoder) end() error {
	_, err := d.json.Token()
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || err == nil {
		return errTrailing
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Into reads a value whole.
func (d *Decoder) Into(value any) func() error {
	return func() error { return d.json.Decode(value) }
}

// Collect reads a list of at most limit entries. parts, if given, counts the items inside one.
func Collect[T any](d *Decoder, entries *[]T, limit int, parts func(T) int) func() error {
	return Each(d, func(entry T) error {
		if len(*entries) == limit {
			return d.tooMany(limit)
		}
		*entries = append(*entries, entry)
		if parts != nil {
			d.items += parts(entry)
		}
		return nil
	})
}

// Each streams a list. Null counts as an empty one.
func Each[T any](d *Decoder, use func(T) error) func() error {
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
			d.checkText()
			if err := use(entry); err != nil {
				return err
			}
			if err := d.count(); err != nil {
				return err
			}
		}
		_, err = d.json.Token()
		return err
	}
}

// Read feeds the JSON decoder, which holds a whole entry in memory. It fills the buffer,
// because the decoder looks over leading white space again after every read.
func (d *Decoder) Read(buffer []byte) (n int, err error) {
	if d.read-d.json.InputOffset() > int64(d.format.EntryMegabytes)<<20 {
		return 0, errTooLarge
	}
	for n < len(buffer) && err == nil {
		var more int
		more, err = d.source.Read(buffer[n:])
		n += more
	}
	d.unchecked.Write(buffer[:n])
	d.read, d.failed = d.read+int64(n), err
	return n, err
}

// checkText checks the bytes decoded since its last call. Half an emoji is only a warning, since Trello exports those.
func (d *Decoder) checkText() {
	ahead := int(d.read - d.json.InputOffset())
	if text := d.unchecked.Next(d.unchecked.Len() - ahead); !d.warned && jsoncheck.Text(text) != nil {
		d.warned = true
		d.Warnings.Add("Halves of characters, such as emoji that were cut, became “\uFFFD”. The first is in " + d.where() + ".")
	}
}

func (d *Decoder) where() string {
	if d.entry > 0 {
		return fmt.Sprintf("entry %d of %s", d.entry, d.place)
	}
	return d.place
}

// The decoder's path to a field names the Go structs that it is embedded through, which are not in the file.
var embeddedStruct = regexp.MustCompile(`\b[A-Z]\w*\.`)

// explain rewrites a decoding error for the person who has the file. Read errors are returned as they are.
func (d *Decoder) explain(err error) error {
	place := d.where()
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	date, misdated := errors.AsType[*time.ParseError](err)
	fault, faulty := errors.AsType[FaultError](err)
	field, unknown := strings.CutPrefix(err.Error(), "json: unknown field ")
	ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)

	switch {
	case place == "" && errors.Is(err, io.EOF):
		return draft.Unreadable("The file is empty. %s", d.format.Advice)
	case place == "" && (malformed || mistyped || ended || errors.Is(err, errNotObject) || errors.Is(err, errTooLarge)):
		return draft.Unreadable("The file is not a %s board in JSON. %s", d.format.Tool, d.format.Advice)
	case ended:
		return draft.Unreadable("The file ends too soon, at %s. Its download may have been cut short: export it again.", place)
	case malformed:
		return draft.Unreadable("The file is not valid JSON at %s: %s. Export it again.", place, syntax)
	case mistyped && mismatch.Field != "":
		return draft.Unreadable("In %s, “%s” cannot be a JSON %s.", place, embeddedStruct.ReplaceAllString(mismatch.Field, ""), draft.Shorten(mismatch.Value, 40))
	case mistyped:
		return draft.Unreadable("In the file, %s cannot be a JSON %s.", place, draft.Shorten(mismatch.Value, 40))
	case misdated:
		return draft.Unreadable("In %s, “%s” is not a time such as 2026-03-12T09:30:00Z.", place, draft.Shorten(date.Value, 40))
	case errors.Is(err, errNotList):
		return draft.Unreadable("In the file, %s must be a JSON array.", place)
	case errors.Is(err, errNotObject):
		return draft.Unreadable("In the file, %s must be a JSON object.", place)
	case faulty:
		return draft.Unreadable("In the file, %s %s.", place, fault)
	case unknown:
		return draft.Unreadable("In the file, %s has %s, which is not part of the format.", place, draft.Shorten(field, 40))
	case errors.Is(err, errTooLarge):
		return draft.Unreadable("In the file, %s is larger than %d MB.", place, d.format.EntryMegabytes)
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
