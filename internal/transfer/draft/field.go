package draft

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"example.com/laneway/internal/cardfield"
)

// The limits of a custom field's value.
const (
	MaxFieldText   = 1000
	MaxFieldNumber = 1e15
	maxAddress     = 2000
)

// fieldIndex finds fields and options by name, in any letter case, as the database does.
type fieldIndex struct {
	places  map[string]int
	options []map[string]string // for each field
	count   int                 // of options
}

func folded(name string) string { return cases.Fold().String(name) }

// AddField returns the index of the field with this name, which it adds if there is room. It is -1 if there is none, or it has another type.
func (b *Board) AddField(name, fieldType string) int {
	index := &b.fieldIndex
	place, known := index.places[name]
	if !known {
		clean := Shorten(oneLine(name), MaxName)
		place = slices.IndexFunc(b.Fields, func(f Field) bool { return folded(f.Name) == folded(clean) })
		if place < 0 && clean != "" && len(b.Fields) < MaxFields {
			place, b.Fields, index.options = len(b.Fields), append(b.Fields, Field{Name: clean, Type: fieldType}), append(index.options, map[string]string{})
		}
		if index.places == nil {
			index.places = map[string]int{}
		}
		index.places[name] = place
	}
	if place >= 0 && b.Fields[place].Type != fieldType {
		return -1
	}
	return place
}

// SetField gives a card a value: a string, a float64, a bool, or a multi-select's []string, which adds to those that it has.
// It makes the field and options that are missing. It is false if the database would refuse the value, which the caller then keeps as text.
func (b *Board) SetField(card *Card, name, fieldType string, value any) bool {
	place := b.AddField(name, fieldType)
	if place < 0 {
		return false
	}
	name = b.Fields[place].Name
	text, isText := value.(string)
	var fits bool
	switch fieldType {
	case "text":
		fits = text != "" && utf8.RuneCountInString(text) <= MaxFieldText && !strings.ContainsAny(text, "\n\r\x00")
	case "number":
		number, isNumber := value.(float64)
		fits = isNumber && math.Abs(number) <= MaxFieldNumber
	case "date":
		day := cardfield.ParseDate(&text)
		fits = day != nil && day.Year() >= 1900
	case "checkbox":
		_, fits = value.(bool)
	case "url":
		fits = IsAddress(text)
	case "select":
		value, fits = b.option(place, text)
		fits = fits && isText
	case "multi_select":
		chosen, _ := card.Fields[name].([]string)
		names, _ := value.([]string)
		value, fits = b.withOptions(place, chosen, names)
	}
	if _, taken := card.Fields[name]; !fits || taken && fieldType != "multi_select" {
		return false
	}
	if card.Fields == nil {
		card.Fields = map[string]any{}
	}
	card.Fields[name] = value
	return true
}

func (b *Board) withOptions(field int, chosen, names []string) ([]string, bool) {
	for _, name := range names {
		option, fits := b.option(field, name)
		if !fits {
			return nil, false
		} else if !slices.Contains(chosen, option) {
			chosen = append(chosen, option)
		}
	}
	return chosen, len(chosen) > 0
}

// option returns the spelling that the field has for a name.
func (b *Board) option(field int, name string) (option string, fits bool) {
	index := &b.fieldIndex
	name = oneLine(name)
	if option, known := index.options[field][folded(name)]; known {
		return option, true
	} else if name == "" || utf8.RuneCountInString(name) > MaxName || index.count == MaxOptions {
		return "", false
	}
	index.options[field][folded(name)], index.count = name, index.count+1
	b.Fields[field].Options = append(b.Fields[field].Options, name)
	return name, true
}

var fieldAddress = regexp.MustCompile(`^(?i:https?://|mailto:)[^\s\pZ\p{Cc}]+$`)

// IsAddress reports whether a URL field can hold the text.
func IsAddress(text string) bool { return len(text) <= maxAddress && fieldAddress.MatchString(text) }
