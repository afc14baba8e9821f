package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
)

// A cardSummary is a card in names. What has no value is left out, since an agent pays for each word.
type cardSummary struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	cardfield.Sparse

	Column       string         `json:"column"`
	Labels       []string       `json:"labels,omitempty"`
	Assignees    []string       `json:"assignees,omitempty"`
	Fields       map[string]any `json:"fields,omitempty"`
	OpenBlockers int32          `json:"open_blockers,omitempty"`
	Overdue      bool           `json:"overdue,omitempty"`
	Archived     bool           `json:"archived,omitempty"`
}

// A cardDetail has the version beside the texts, so that an edit names the version that it really started from.
type cardDetail struct {
	cardSummary

	Description string `json:"description"`
	Version     int64  `json:"version"`
	URL         string `json:"url"`
}

func (b *board) summarize(card api.Card) cardSummary {
	summary := cardSummary{
		Key: card.Key, Title: card.Title, Sparse: cardfield.Sparse(card.Values), Column: b.columnName(card.ColumnID),
		Fields: map[string]any{}, OpenBlockers: card.OpenBlockers, Overdue: card.Overdue, Archived: card.ArchivedAt != nil,
	}
	for _, label := range b.Labels {
		if slices.Contains(card.LabelIDs, label.ID) {
			summary.Labels = append(summary.Labels, label.Name)
		}
	}
	for _, member := range b.Members {
		if slices.Contains(card.AssigneeIDs, member.ID) {
			summary.Assignees = append(summary.Assignees, member.Handle)
		}
	}
	var values map[string]any
	_ = json.Unmarshal(card.Fields.RawMessage, &values) // the API always gives an object
	for _, field := range b.Fields {
		if value, ok := values[strconv.FormatInt(field.ID, 10)]; ok {
			summary.Fields[field.Name] = value
		}
	}
	return summary
}

func (c *client) detail(b *board, card api.CardDetail) cardDetail {
	return cardDetail{
		cardSummary: b.summarize(card.Card), Description: card.Description, Version: card.Version,
		URL: fmt.Sprintf("%s/boards/%d?card=%s", c.PublicURL, card.BoardID, card.Key),
	}
}
