package card

import (
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// Listing is the query parameters that a board's three listings share.
type Listing struct {
	api.Filter

	Sort string `query:"sort" enum:"manual,due,-due,created,-created,updated,-updated,title,-title" default:"manual" doc:"Ascending, with ties by id. A leading minus reverses both. Cards with no due date go last either way."`
}

// pageKey is where a page ended. Value is a literal of the SQL type that page_card_ids sorts by.
type pageKey struct {
	Sort  string
	Value *string
	ID    *int64
}

// noDueDate is where each sort by due date puts a card that has none.
var noDueDate = map[string]string{"due": "infinity", "-due": "-infinity"}

func pageKeyOf(row dbgen.CardSummary, sort string) pageKey {
	var value string
	switch strings.TrimPrefix(sort, "-") {
	case "manual":
		value = strconv.FormatInt(row.Position, 10)
	case "due":
		if value = noDueDate[sort]; row.DueDate != nil {
			value = row.DueDate.Format(time.DateOnly)
		}
	case "created":
		value = row.CreatedAt.Format(time.RFC3339Nano)
	case "updated":
		value = row.UpdatedAt.Format(time.RFC3339Nano)
	case "title":
		value = row.TitleKey
	}
	return pageKey{Sort: sort, Value: &value, ID: &row.ID}
}

func (k pageKey) wellFormed() bool {
	if k.Value == nil || k.ID == nil {
		return false
	}
	var err error
	switch strings.TrimPrefix(k.Sort, "-") {
	case "manual":
		_, err = strconv.ParseInt(*k.Value, 10, 64)
	case "due":
		if *k.Value != noDueDate[k.Sort] {
			_, err = time.Parse(time.DateOnly, *k.Value)
		}
	case "created", "updated":
		_, err = time.Parse(time.RFC3339, *k.Value)
	}
	return err == nil
}
