package api

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
)

type PageSize struct {
	Limit int32 `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

// Paging asks for the page after a cursor. A cursor holds the sort key of the last item
// sent, so a deep page costs what the first does, and changes elsewhere do not shift it.
type Paging struct {
	PageSize

	Cursor string `query:"cursor" maxLength:"8000" doc:"The next_cursor of the page before"`
}

// FetchLimit is how many rows to fetch: one too many, to learn whether there is another page.
func (s PageSize) FetchLimit() int32 { return s.Limit + 1 }

var ErrBadCursor = NewProblem(http.StatusUnprocessableEntity, "bad_cursor",
	"The cursor is not one that this listing gave out. Start again from the first page.")

// ReadCursor decodes the cursor into key, and leaves key alone on a first page.
func (p Paging) ReadCursor(key any) error {
	if p.Cursor == "" {
		return nil
	}
	text, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(text, key) != nil {
		return ErrBadCursor
	}
	// Only the exact text that we would write counts, so another listing's cursor is refused.
	if EncodeCursor(key) != p.Cursor {
		return ErrBadCursor
	}
	return nil
}

// CutPage drops the extra row that FetchLimit asked for and, if it was there, makes the next cursor.
func CutPage[Row, Key any](rows []Row, size PageSize, key func(Row) Key) ([]Row, *string) {
	if len(rows) <= int(size.Limit) {
		return rows, nil
	}
	rows = rows[:size.Limit]
	return rows, new(EncodeCursor(key(rows[len(rows)-1])))
}

// EncodeCursor gives the cursor that ReadCursor reads back as key.
func EncodeCursor(key any) string {
	return base64.RawURLEncoding.EncodeToString(JSON(key))
}
