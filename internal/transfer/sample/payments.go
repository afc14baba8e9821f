package sample

import (
	"fmt"
	"slices"

	"example.com/laneway/internal/transfer/draft"
)

const (
	epicTitle     = "Let people pay the way they want"
	transferTitle = "Pay by instant bank transfer"
)

var epicChildren = []string{
	"Take card payments", "Pay with a phone wallet", "Write helpful messages for declined cards", transferTitle, "Sell gift cards",
}

// addEpic puts a parent at the top of the backlog, over cards at every stage.
func (g generator) addEpic(board *draft.Board) {
	created := g.workingDaysAgo(historyDays)
	board.Cards = slices.Insert(board.Cards, 0, draft.Card{
		Title: epicTitle, Labels: []int{feature}, CreatedAt: created,
		Description: "This card's progress comes from its children. Finish one, and watch it move.",
		Visits:      []draft.Visit{{Column: backlog, EnteredAt: created, By: g.owner}},
	})
	for _, title := range epicChildren {
		board.Cards[indexOf(board, title)].Parent = new(0)
	}
}

// addDocuments needs the cards numbered, since that is how a scene names them.
func (g generator) addDocuments(board *draft.Board) {
	saved := draft.Save{By: g.owner, At: new(g.workingDaysAgo(2))}
	transfer := indexOf(board, transferTitle)
	board.Notes = []draft.Document{{
		Revision: draft.Revision{Save: saved, Title: "Launching a way to pay", Body: launchNote},
		Cards:    []int{indexOf(board, epicTitle), transfer},
	}}
	board.Canvases = []draft.Document{{
		Revision: draft.Revision{Save: saved, Title: "A bank transfer, step by step", Body: fmt.Sprintf(transferScene, board.Cards[transfer].Number)},
	}}
}

func indexOf(board *draft.Board, title string) int {
	return slices.IndexFunc(board.Cards, func(card draft.Card) bool { return card.Title == title })
}

const launchNote = `Open this note in two windows and edit a different line in each. Both edits are kept.

## Before

- [x] Pay and refund against the provider's test account
- [x] Agree the wording of each failure with support
- [ ] Make one real payment, and refund it

## Rolling out

| Day | Shoppers | Stop if |
|---|---|---|
| 1 | 5% | Any payment is taken twice |
| 3 | 50% | Over 2% of attempts fail |
| 7 | Everyone | |
`

const transferScene = `{
	"nodes": [
		{"id": "checkout", "type": "rectangle", "x": 0, "y": 0, "text": "Checkout"},
		{"id": "bank", "type": "rectangle", "x": 300, "y": 0, "color": "blue", "text": "The shopper's bank"},
		{"id": "paid", "type": "ellipse", "x": 600, "y": 0, "color": "green", "text": "Order paid"},
		{"id": "late", "type": "sticky", "x": 600, "y": 200, "text": "Some banks confirm hours later. Hold the stock for a day."},
		{"id": "work", "type": "card", "x": 260, "y": 220, "card_id": %d}
	],
	"edges": [
		{"id": "out", "source": "checkout", "target": "bank", "text": "redirect"},
		{"id": "back", "source": "bank", "target": "paid", "text": "confirm"},
		{"id": "about", "source": "work", "target": "bank"}
	]
}`
