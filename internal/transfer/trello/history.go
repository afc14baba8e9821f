package trello

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/kanban"
)

// addPast gives a card its comments, and what the log says of its moves.
func (c *converter) addPast(source *card, converted *kanban.Card) {
	past := kanban.Past{
		List: source.ListID, LastActivity: source.LastActivity, Archived: source.Closed, ArchivedAt: source.ClosedAt,
		Finished: source.DueComplete,
	}
	converted.CreatedAt, converted.CreatedAtEstimated = c.estimateCreation(source), true
	var markedAt time.Time
	for _, e := range slices.Backward(c.events[source.ID]) {
		converted.CreatedAt = kanban.Earliest(converted.CreatedAt, e.At)
		switch e.Kind {
		case commented:
			converted.Comments = append(converted.Comments, draft.Comment{Body: e.text, By: e.By, CreatedAt: e.At})
		case completed:
			markedAt = kanban.Latest(markedAt, e.At)
		default:
			past.Events = append(past.Events, e.Event)
		}
	}
	past.FinishedAt, past.LoggedSince = cmp.Or(source.CompletedAt, markedAt), converted.CreatedAt
	if c.log.cut() {
		// It may have moved at any time before the log starts, though not after its last activity.
		past.LoggedSince = kanban.Earliest(c.log.oldest, cmp.Or(source.LastActivity, c.log.oldest))
	}
	converted.Past = past
}

func (c *converter) estimateCreation(source *card) time.Time {
	at := cmp.Or(source.LastActivity, c.now)
	// An id begins with the second in which it was made.
	if seconds, err := strconv.ParseUint(source.ID[:min(8, len(source.ID))], 16, 32); err == nil && len(source.ID) == 24 {
		at = kanban.Earliest(at, time.Unix(int64(seconds), 0).UTC())
	}
	return at
}
