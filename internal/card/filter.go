package card

import (
	"context"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
)

// Filter is the query parameters that the three listings share. A card must pass them all.
type Filter struct {
	Query     string   `query:"q" maxLength:"200" doc:"Words that must all be in the title or description, or a card's number"`
	Labels    []string `query:"label" maxItems:"100" doc:"Cards with any of these label ids; none stands for no label"`
	Assignees []string `query:"assignee" maxItems:"100" doc:"Cards assigned to any of these user ids; also me, and none"`
	Parents   []string `query:"parent" maxItems:"100" doc:"Children of any of these card ids; also none"`
	Due       string   `query:"due" enum:"overdue,today,week,none,any" doc:"In the board's time zone; week is today and the next six days"`
	Lane      string   `query:"lane" pattern:"^(label|assignee|parent):(none|[0-9]+)$" patternDescription:"label:ID, assignee:ID or parent:ID, where ID may be none" doc:"One swimlane"`
	Sort      string   `query:"sort" enum:"manual,due,created,title" default:"manual" doc:"Always ascending, with ties by id; cards with no due date go last"`
}

// sqlFilter is a Filter as db/functions/listing/card_filter.sql takes it.
type sqlFilter struct {
	Query string      `json:"q,omitempty"`
	Due   string      `json:"due,omitempty"`
	Tags  []tagFilter `json:"tags,omitempty"`
}

type tagFilter struct {
	Kind string  `json:"kind"`
	IDs  []int64 `json:"ids"`
	None bool    `json:"none"`
}

var unfiltered = api.JSON(sqlFilter{})

func (f Filter) forSQL(ctx context.Context) ([]byte, error) {
	filter := sqlFilter{Query: strings.TrimSpace(f.Query), Due: f.Due}
	laneKind, lane, _ := strings.Cut(f.Lane, ":")
	for _, asked := range []struct {
		kind   string
		values []string
	}{{"label", f.Labels}, {"assignee", f.Assignees}, {"parent", f.Parents}, {laneKind, strings.Fields(lane)}} {
		if len(asked.values) == 0 {
			continue
		}
		tags, err := parseTagFilter(ctx, asked.kind, asked.values)
		if err != nil {
			return nil, err
		}
		filter.Tags = append(filter.Tags, tags)
	}
	return api.JSON(filter), nil
}

func parseTagFilter(ctx context.Context, kind string, values []string) (tagFilter, error) {
	tags := tagFilter{Kind: kind}
	for _, value := range values {
		switch id, err := strconv.ParseInt(value, 10, 64); {
		case err == nil:
			tags.IDs = append(tags.IDs, id)
		case value == "none":
			tags.None = true
		case value == "me" && kind == "assignee":
			tags.IDs = append(tags.IDs, api.UserID(ctx))
		default:
			return tags, api.Invalid("The " + kind + " filter takes ids, separated by commas, or none.")
		}
	}
	return tags, nil
}
