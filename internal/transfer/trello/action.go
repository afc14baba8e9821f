package trello

import (
	"cmp"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

// Trello exports only this many actions, the newest.
const actionsInAnExport = 1000

type action struct {
	Type string    `json:"type"`
	Date time.Time `json:"date"`
	By   member    `json:"memberCreator"`
	Data struct {
		Text       string  `json:"text"`
		Card       subject `json:"card"`
		List       subject `json:"list"`
		ListBefore subject `json:"listBefore"`
		ListAfter  subject `json:"listAfter"`
		Old        struct {
			Closed   *bool `json:"closed"`
			Complete *bool `json:"dueComplete"`
		} `json:"old"`
	} `json:"data"`
}

type subject struct {
	ID string `json:"id"`
}

// An event is an action that we keep, reduced to what we need of it.
type event struct {
	kanban.Event

	text string
}

// These kinds do not move a card.
const (
	commented kanban.EventKind = -1 - iota
	completed
)

// actionLog is what is known of the actions as a whole.
type actionLog struct {
	count        int
	unused       int // neither moves nor comments
	oldest       time.Time
	reachesStart bool // the board's own creation is among them
}

func (l actionLog) cut() bool { return l.count >= actionsInAnExport && !l.reachesStart }

var errUndated = jsonfile.FaultError("has no “date”")

func (e *export) addAction(a action) error {
	if a.Date.IsZero() {
		return errUndated
	}
	if e.log.count++; e.log.count == 1 || a.Date.Before(e.log.oldest) {
		e.log.oldest = a.Date
	}
	if a.Type == "createBoard" || a.Type == "copyBoard" {
		e.log.reachesStart = true
	}

	data := a.Data
	if a.Type == "updateList" && data.Old.Closed != nil && !*data.Old.Closed {
		e.archived[data.List.ID] = kanban.Latest(e.archived[data.List.ID], a.Date)
	}
	kinds := a.kinds()
	if len(kinds) == 0 {
		e.log.unused++
	}
	for _, kind := range kinds {
		e.events[data.Card.ID] = append(e.events[data.Card.ID], event{
			kanban.Event{Kind: kind, At: a.Date, By: draft.Person{Name: e.roster.Name(a.By.FullName, a.By.Username)}, From: data.ListBefore.ID, To: cmp.Or(data.ListAfter.ID, data.List.ID)},
			data.Text,
		})
	}
	return nil
}

// kinds can be two, since one update may both move a card and archive or restore it.
func (a action) kinds() (kinds []kanban.EventKind) {
	switch a.Type {
	case "createCard", "copyCard", "emailCard", "convertToCardFromCheckItem":
		return []kanban.EventKind{kanban.Created}
	case "moveCardToBoard":
		return []kanban.EventKind{kanban.Arrived}
	case "commentCard", "copyCommentCard":
		return []kanban.EventKind{commented}
	case "updateCard":
		if wasClosed := a.Data.Old.Closed; wasClosed != nil && *wasClosed {
			kinds = append(kinds, kanban.Restored)
		} else if wasClosed != nil {
			kinds = append(kinds, kanban.Archived)
		}
		if wasComplete := a.Data.Old.Complete; wasComplete != nil && !*wasComplete {
			kinds = append(kinds, completed)
		}
		if a.Data.ListAfter.ID != "" {
			kinds = append(kinds, kanban.Moved)
		}
	}
	return kinds
}
