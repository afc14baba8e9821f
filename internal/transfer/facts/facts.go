// Package facts breaks a file's cards into small statements, which an import remembers. Those that a newer
// export states differently are what has changed in the other tool.
package facts

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/cardfield"
)

// The kinds of fact, besides the short fields and the kinds of link. They are named as history names them.
const (
	Title       = "title"
	Description = "description"
	Blocked     = "blocked"  // with its reason
	Column      = "column"   // and whether the card is archived
	Finished    = "finished" // when it came to a done or dropped column, if that is known
	Parent      = "parent"
	Label       = "label"
	Assignee    = "assignee"
	Field       = "field"
	Comment     = "comment"
	File        = "attachment"
	AsOf        = "as_of" // when the other tool last changed the card
)

// Yes is the value of a fact that is only there or not, such as a label.
const Yes = "1"

// Facts has a card's values by name. Names and values are stored, so their spelling must not change.
// What a card lacks is left out. Texts are digests, so nothing of them outlasts their card.
type Facts map[string]string

// Name is that of a fact about one of several things of a kind.
func Name(kind, subject string) string { return kind + ":" + subject }

// Split is the reverse of Name.
func Split(name string) (kind, subject string) {
	kind, subject, _ = strings.Cut(name, ":")
	return kind, subject
}

// Named is Name for what the database finds in any letter case.
func Named(kind, subject string) string { return Name(kind, strings.ToLower(subject)) }

// Digest is empty for an empty text.
func Digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}

// Changed lists, in order, the names whose values differ.
func Changed(before, after Facts) (names []string) {
	for name, value := range after {
		if before[name] != value {
			names = append(names, name)
		}
	}
	for name := range before {
		if after[name] == "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// CompareAge is negative if a is of an earlier time than b. It is not known unless both are dated, and in the same way.
func CompareAge(a, b Facts) (order int, known bool) {
	first, clock, dated := strings.Cut(a[AsOf], " ")
	second, otherClock, alsoDated := strings.Cut(b[AsOf], " ")
	x, _ := strconv.ParseInt(first, 10, 64) // Source.Of wrote them
	y, _ := strconv.ParseInt(second, 10, 64)
	return cmp.Compare(x, y), dated && alsoDated && clock == otherClock
}

// Set takes an empty value for none.
func (f Facts) Set(name, value string) {
	if value == "" {
		delete(f, name)
	} else {
		f[name] = value
	}
}

var shortNames = cardfield.Names()

// Short gives each short field that is set, as it is written in an edit.
func Short(values cardfield.Values) map[string]any {
	set, fields := map[string]any{}, reflect.ValueOf(values)
	for i, name := range shortNames {
		if field := fields.Field(i); !field.IsZero() {
			set[name] = reflect.Indirect(field).Interface()
		}
	}
	return set
}

// OfShort states the short fields. A reason blocks a card, so the two are one fact.
func OfShort(values cardfield.Values) Facts {
	stated, reason := Facts{}, values.BlockedReason
	values.BlockedReason = ""
	for name, value := range Short(values) {
		stated[name] = Text(value)
	}
	if reason != "" {
		stated[Blocked] = Digest(reason)
	}
	return stated
}

// Text words a field's value, the same whatever the order of its options.
func Text(value any) string {
	join := func(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ", ") }
	if names, isList := value.([]string); isList {
		return join(names)
	}
	return cardfield.CustomText(value, join)
}

// Moment words a time to the second, which is all that some files keep.
func Moment(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) }

// FileNumber stands for a file, whose place in a list and whose id both differ from one export to the next.
func FileNumber(name string, size int64) int64 {
	var number int64
	for _, b := range []byte(Digest(name + "/" + strconv.FormatInt(size, 10)))[:8] {
		number = number<<7 | int64(b)
	}
	return number
}

// FileName names the fact that a card has a file.
func FileName(number int64) string { return Name(File, strconv.FormatInt(number, 36)) }
