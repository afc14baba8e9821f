package jsonfile

import (
	"encoding/json"

	"example.com/laneway/internal/transfer/draft"
)

const maxNesting = 100

// DecodeList is like Decode, for a file that is a list. It calls read for each entry.
func (d *Decoder) DecodeList(read func() error) error {
	d.place = "its list"
	err := d.Members(read)()
	if err == nil {
		err = d.end()
	}
	if err != nil {
		return d.explain(err)
	}
	return nil
}

// Object streams an object inside the file.
func (d *Decoder) Object(fields Fields) error {
	if d.depth++; d.depth > maxNesting {
		return FaultError("nests too deep")
	}
	place, entry := d.place, d.entry
	_, err := d.object(fields)
	if d.depth--; err == nil {
		d.place, d.entry = place, entry
	}
	return err
}

// Members calls read for each entry of a list, or each value of an object, since PHP writes a list with gaps as that.
func (d *Decoder) Members(read func() error) func() error {
	return func() error {
		start, err := d.json.Token()
		if err != nil || start == nil {
			return err
		} else if start != json.Delim('[') && start != json.Delim('{') {
			return errNotList
		}
		for d.json.More() {
			if d.entry++; start == json.Delim('{') {
				if _, err := d.json.Token(); err != nil {
					return err
				}
			}
			if err := read(); err != nil {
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

func (d *Decoder) count() error {
	if d.items++; d.items > draft.MaxItems {
		return draft.Unreadable("The file has more than %d cards, actions, labels and other items in all.", draft.MaxItems)
	}
	return nil
}

// Append reads one object into a new entry of a list of at most limit.
func Append[T any](d *Decoder, entries *[]T, limit int, fields func(*T) Fields) func() error {
	return func() error {
		var entry T
		if err := d.Object(fields(&entry)); err != nil {
			return err
		} else if len(*entries) >= limit {
			return d.tooMany(limit)
		}
		*entries = append(*entries, entry)
		return nil
	}
}

func (d *Decoder) tooMany(limit int) error {
	return draft.Unreadable("The file has more than %d %s, which is the most that can be imported.", limit, d.place)
}
