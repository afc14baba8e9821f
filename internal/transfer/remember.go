package transfer

import (
	"context"
	"strconv"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

// savedChoices are how a board's last file was read. They leave out its encoding, since a wrong one would pass unnoticed.
type savedChoices struct {
	IsTable     bool              `json:"is_table,omitempty"`
	TimeZone    string            `json:"time_zone"`
	DateOrder   string            `json:"date_order,omitempty"`
	SourceBoard string            `json:"source_board,omitempty"`
	Fields      map[string]string `json:"fields,omitempty"`
	Kinds       map[string]string `json:"kinds,omitempty"`
	LatestEvent time.Time         `json:"latest_event,omitzero"`

	people map[string]draft.Match // as they are matched now
}

func (s *savedChoices) fillIn(c *draft.Choices) {
	c.Earlier = map[string]bool{}
	if c.DateOrder == "" {
		c.DateOrder = s.DateOrder
	}
	if c.SourceBoard == "" {
		c.SourceBoard, c.Earlier[s.SourceBoard] = s.SourceBoard, true
	}
	c.Fields, c.Kinds, c.People = withEarlier(c.Fields, s.Fields, c.Earlier), withEarlier(c.Kinds, s.Kinds, c.Earlier), withEarlier(c.People, s.people, c.Earlier)
}

func withEarlier[T any](chosen, earlier map[string]T, added map[string]bool) map[string]T {
	if chosen == nil {
		chosen = map[string]T{}
	}
	for name, value := range earlier {
		if _, isChosen := chosen[name]; !isChosen {
			chosen[name], added[name] = value, true
		}
	}
	return chosen
}

func (file parsed) saveOrigin(ctx context.Context, q *dbgen.Queries, boardID int64, ids map[string]int64) error {
	return q.ReimportSaveOrigin(ctx, dbgen.ReimportSaveOriginParams{
		BoardID: boardID, Format: file.format, IDs: api.JSON(ids), Choices: api.JSON(savedChoices{
			IsTable: file.layout != nil, TimeZone: file.board.Zone.String(), DateOrder: file.choices.DateOrder, SourceBoard: file.board.Offer.Chosen,
			Fields: file.choices.Fields, Kinds: file.choices.Kinds, LatestEvent: file.latestEvent(),
		}),
	})
}

// remember keeps how the file was read, and what its columns, labels and fields became.
func (l *loader) remember(ctx context.Context, file parsed) error {
	ids := map[string]int64{}
	for i, key := range l.source.Columns {
		ids[facts.Name(facts.Column, key)] = l.columnIDs[i]
	}
	for i, label := range l.board.Labels {
		ids[facts.Named(facts.Label, label.Name)] = l.labelIDs[i]
	}
	for name, id := range l.fieldIDs {
		ids[facts.Named(facts.Field, name)], _ = strconv.ParseInt(id, 10, 64) // which made it
	}
	return file.saveOrigin(ctx, l.q, l.boardID, ids)
}
