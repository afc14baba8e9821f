// Package cardfield declares a card's short fields: those that an edit sets directly, and
// where the last write wins. docs/development.md has the steps for adding one.
package cardfield

import (
	"reflect"
	"slices"
	"time"
)

// Values has the fields under the names of their columns, which are also those in the API.
// The SQL function short_fields gives the same object.
type Values struct {
	Priority      *string  `json:"priority" example:"high" doc:"urgent, high, medium or low"`
	StartDate     *string  `json:"start_date" format:"date" example:"2027-03-08"`
	DueDate       *string  `json:"due_date" format:"date" example:"2027-03-12"`
	Estimate      *float64 `json:"estimate" example:"3"`
	Blocked       bool     `json:"blocked"`
	BlockedReason string   `json:"blocked_reason"`
}

// Sparse is Values as an export writes it. Each converts to the other, so the compiler keeps them alike.
type Sparse struct {
	Priority      *string  `json:"priority,omitempty"`
	StartDate     *string  `json:"start_date,omitempty"`
	DueDate       *string  `json:"due_date,omitempty"`
	Estimate      *float64 `json:"estimate,omitempty"`
	Blocked       bool     `json:"blocked,omitempty"`
	BlockedReason string   `json:"blocked_reason,omitempty"`
}

// Priorities are in order, from the most pressing.
var Priorities = []string{"urgent", "high", "medium", "low"}

// Names lists the short fields.
func Names() (names []string) {
	for field := range reflect.TypeFor[Values]().Fields() {
		names = append(names, field.Tag.Get("json"))
	}
	return names
}

// LinkKinds are what a card can be to another. History calls a link by its kind.
var LinkKinds = []string{"blocked_by", "related", "duplicate_of"}

// InHistory lists what a card's history can say was changed, apart from its creation and its moves.
var InHistory = slices.Concat(
	[]string{"title", "description"}, Names(),
	[]string{"parent", "archived", "label", "assignee", "attachment", "cover", "title_clash", "description_clash"},
	LinkKinds, []string{"open_blockers", "pull_request"},
)

// NamesCard tells whether a field's values in history stand for other cards.
func NamesCard(field string) bool { return field == "parent" || slices.Contains(LinkKinds, field) }

// FormatDate keeps the day that a time has in its own zone.
func FormatDate(at *time.Time) *string {
	if at == nil {
		return nil
	}
	return new(at.Format(time.DateOnly))
}

// ParseDate returns nil for anything but a date.
func ParseDate(date *string) *time.Time {
	if date == nil {
		return nil
	}
	at, err := time.Parse(time.DateOnly, *date)
	if err != nil {
		return nil
	}
	return &at
}
