package card

import (
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
)

// datedInput asks for a board's cards within a range of days.
type datedInput struct {
	api.PathID
	api.Paging
	api.Filter

	From string `query:"from" format:"date" required:"true" doc:"The first day"`
	To   string `query:"to" format:"date" required:"true" doc:"The last day"`
}

// datedKey is where a page of cards that are ordered by a day ended.
type datedKey struct {
	Day string // empty for a card with no dates
	ID  int64
}

// read gives the range, and where the page before this one ended.
func (in *datedInput) read() (first, last time.Time, after datedKey, err error) {
	from, to := cardfield.ParseDate(&in.From), cardfield.ParseDate(&in.To)
	if from == nil || to == nil || to.Before(*from) {
		return first, last, after, api.Invalid("The range ends before it starts.")
	}
	if err := in.ReadCursor(&after); err != nil || in.Cursor != "" && (after.ID == 0 || after.Day != "" && cardfield.ParseDate(&after.Day) == nil) {
		return first, last, after, api.ErrBadCursor
	}
	return *from, *to, after, nil
}
