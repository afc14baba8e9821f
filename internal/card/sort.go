package card

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// Listing is the query parameters that a board's listings share.
type Listing struct {
	api.Filter

	Sort api.Sort `query:"sort" default:"manual" doc:"manual, due, start, created, updated, title, key, estimate, priority (urgent first) or field:ID. Ascending, with ties by id. A leading minus reverses both. Cards with no value go last either way."`
}

// pageKey is where a page ended. Value is the _after_key of sort_runs.
type pageKey struct {
	Sort  api.Sort
	Value *string
	ID    *int64
}

// noDueDate is how a card that has none is indexed.
const noDueDate = "infinity"

var (
	estimateKey = regexp.MustCompile(`^([0-9]+(\.[0-9]+)?|)$`)
	priorityKey = regexp.MustCompile(`^(urgent|high|medium|low|)$`)
	fieldKey    = regexp.MustCompile(`^(-?[0-9]+(\.[0-9]+)?:|$)`)
)

func pageKeyOf(ctx context.Context, q *dbgen.Queries, row dbgen.CardSummary, sort api.Sort) (key pageKey, err error) {
	var value string
	switch name, fieldID := splitSort(sort); name {
	case "manual":
		value = strconv.FormatInt(row.Position, 10)
	case "key":
		value = strconv.FormatInt(row.Number, 10)
	case "due":
		if value = noDueDate; row.DueDate != nil {
			value = row.DueDate.Format(time.DateOnly)
		}
	case "start":
		if row.StartDate != nil {
			value = row.StartDate.Format(time.DateOnly)
		}
	case "created":
		value = row.CreatedAt.Format(time.RFC3339Nano)
	case "updated":
		value = row.UpdatedAt.Format(time.RFC3339Nano)
	case "title":
		value = row.TitleKey
	case "estimate":
		if row.Estimate != nil {
			value = strconv.FormatFloat(*row.Estimate, 'f', -1, 64)
		}
	case "priority":
		if row.Priority != nil {
			value = *row.Priority
		}
	case "field":
		value, err = q.CardFieldSortKey(ctx, dbgen.CardFieldSortKeyParams{CardID: row.ID, FieldID: fieldID})
	}
	return pageKey{Sort: sort, Value: &value, ID: &row.ID}, err
}

// readPageKey gives a key with no value and no id for a first page.
func readPageKey(paging api.Paging, sort api.Sort) (pageKey, error) {
	after := pageKey{Sort: sort}
	if err := paging.ReadCursor(&after); err != nil || after.Sort != sort || paging.Cursor != "" && !after.wellFormed() {
		return after, api.ErrBadCursor
	}
	return after, nil
}

func (k pageKey) wellFormed() bool {
	if k.Value == nil || k.ID == nil || strings.ContainsRune(*k.Value, 0) {
		return false
	}
	var err error
	switch name, _ := splitSort(k.Sort); name {
	case "manual", "key":
		_, err = strconv.ParseInt(*k.Value, 10, 64)
	case "due":
		if *k.Value != noDueDate {
			_, err = time.Parse(time.DateOnly, *k.Value)
		}
	case "start":
		if *k.Value != "" {
			_, err = time.Parse(time.DateOnly, *k.Value)
		}
	case "created", "updated":
		_, err = time.Parse(time.RFC3339, *k.Value)
	case "estimate":
		return estimateKey.MatchString(*k.Value)
	case "priority":
		return priorityKey.MatchString(*k.Value)
	case "field":
		return fieldKey.MatchString(*k.Value)
	}
	return err == nil
}

// splitSort gives "field" and 6 for "-field:6", and "due" and 0 for "due".
func splitSort(sort api.Sort) (name string, fieldID int64) {
	name, id, _ := strings.Cut(strings.TrimPrefix(string(sort), "-"), ":")
	fieldID, _ = strconv.ParseInt(id, 10, 64)
	return name, fieldID
}
