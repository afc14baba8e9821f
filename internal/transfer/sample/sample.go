// Package sample makes the board that a new user can try things on: a team that builds
// an online shop, with four months of history.
package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

const (
	backlog = iota
	ready
	inProgress
	review
	done
	dropped
)

const (
	feature = iota
	bug
	design
	performance
	security
	upkeep
	customerRequest
)

// History is laid out in working days before today, so nothing happens at night or at a weekend.
const (
	historyDays = 86
	firstFinish = 78
)

// A story is a card's fixed text. Its history is drawn at random.
type story struct {
	label       int
	title       string
	requested   bool // by a customer
	mine        bool
	dueInDays   *int
	blocked     string
	description string
	comments    []string
}

// Board is the same on every day, but for its dates, which end just before now and are in its zone.
func Board(owner int64, now time.Time) *draft.Board {
	board := &draft.Board{
		Name: "Sample: online shop", Zone: now.Location(),
		Columns: []draft.Column{
			backlog:    {Name: "Backlog", Kind: "todo"},
			ready:      {Name: "Ready", Kind: "todo"},
			inProgress: {Name: "In progress", Kind: "doing", WIPLimit: new(int32(5))},
			review:     {Name: "Review", Kind: "doing", WIPLimit: new(int32(3))},
			done:       {Name: "Done", Kind: "done"},
			dropped:    {Name: "Dropped", Kind: "dropped"},
		},
		Labels: []draft.Label{
			feature:         {Name: "Feature", Color: "blue"},
			bug:             {Name: "Bug", Color: "red"},
			design:          {Name: "Design", Color: "purple"},
			performance:     {Name: "Performance", Color: "teal"},
			security:        {Name: "Security", Color: "orange"},
			upkeep:          {Name: "Upkeep", Color: "gray"},
			customerRequest: {Name: "Customer request", Color: "green"},
		},
	}
	g := generator{random: rand.New(rand.NewPCG(4, 9)), owner: draft.Person{UserID: owner}, now: now} //nolint:gosec // it must repeat
	for column, stories := range [][]story{
		backlog: backlogStories, ready: readyStories, inProgress: inProgressStories,
		review: reviewStories, done: doneStories, dropped: droppedStories,
	} {
		for i, s := range stories {
			board.Cards = append(board.Cards, g.card(s, column, (float64(i)+g.random.Float64())/float64(len(stories))))
		}
	}
	g.addEpic(board)
	numberByAge(board.Cards)
	g.addDocuments(board)
	return board
}

type generator struct {
	random *rand.Rand
	owner  draft.Person
	now    time.Time
}

// card makes a card from a story, with a history that ends in column. depth, from 0 to 1, is how far down the column it lies.
func (g generator) card(s story, column int, depth float64) draft.Card {
	estimates := []float64{1, 2, 2, 3, 3, 3, 5, 5, 8}
	estimate := estimates[g.random.IntN(len(estimates))]
	card := draft.Card{Title: s.title, Description: s.description, Labels: []int{s.label}}
	card.Visits = g.visits(g.route(column), arrival(column, depth), estimate)
	card.CreatedAt = card.Visits[0].EnteredAt

	if column != backlog || depth < 0.4 {
		card.Estimate = &estimate
	}
	if s.requested {
		card.Labels = append(card.Labels, customerRequest)
	}
	if s.mine {
		card.Assignees = []draft.Person{g.owner}
	}
	if s.dueInDays != nil {
		card.DueDate = new(g.now.AddDate(0, 0, *s.dueInDays).Format(time.DateOnly))
	}
	for i, body := range s.comments {
		at := card.Visits[max(0, len(card.Visits)-len(s.comments)+i)].EnteredAt
		card.Comments = append(card.Comments, draft.Comment{Body: body, By: g.owner, CreatedAt: at.Add(time.Duration(i+1) * 7 * time.Minute)})
	}
	if s.blocked != "" { // with no record of when, it would count as blocked since it was created
		at := card.LastVisit().EnteredAt.Add(20 * time.Minute)
		card.BlockedReason, card.Changes = s.blocked, []draft.Change{
			{Field: "blocked", From: new("false"), To: new("true"), By: g.owner, At: at},
			{Field: "blocked_reason", To: &s.blocked, By: g.owner, At: at},
		}
	}
	return card
}

// arrival is how many working days ago a card reached the column that it is in.
func arrival(column int, depth float64) float64 {
	switch column {
	case backlog:
		return 1 + depth*60
	case ready:
		return (1 - depth) * 6
	case inProgress:
		return (1 - depth) * (1 - depth) * 11
	case review:
		return (1 - depth) * 3
	}
	return depth * firstFinish
}

func (g generator) route(to int) []int {
	if to == dropped {
		return append([]int{backlog, ready, inProgress}[:1+g.random.IntN(3)], dropped)
	}
	route := []int{backlog, ready, inProgress, review, done}[:to+1]
	switch luck := g.random.Float64(); {
	case to >= review && luck < 0.16:
		return slices.Insert(route, review, review, inProgress) // changes were asked for
	case to >= inProgress && luck > 0.94:
		return slices.Insert(route, inProgress, inProgress, ready) // put down for something urgent
	}
	return route
}

// visits works backwards from the card's arrival at the end of its route.
func (g generator) visits(route []int, daysAgo, estimate float64) []draft.Visit {
	usualDays := []float64{backlog: 6, ready: 2.5, inProgress: 0.7 + 0.45*estimate, review: 0.9}
	visits := make([]draft.Visit, len(route))
	for i, column := range slices.Backward(route) {
		visits[i] = draft.Visit{Column: column, By: g.owner}
		if i < len(route)-1 {
			// Log-normal, as real waits are: most are short, and a few very long.
			stay := usualDays[column] * math.Exp(0.6*g.random.NormFloat64())
			daysAgo += min(stay, (historyDays-daysAgo)*0.7)
			visits[i].LeftAt = new(visits[i+1].EnteredAt)
		}
		visits[i].EnteredAt = g.workingDaysAgo(daysAgo)
	}
	return visits
}

// workingDaysAgo counts back through weekdays of nine to five, from the end of the last one before today.
func (g generator) workingDaysAgo(days float64) time.Time {
	whole, fraction := math.Modf(days)
	evening := time.Date(g.now.Year(), g.now.Month(), g.now.Day(), 17, 0, 0, 0, g.now.Location())
	for left := whole; left >= 0; {
		evening = evening.AddDate(0, 0, -1)
		if day := evening.Weekday(); day != time.Saturday && day != time.Sunday {
			left--
		}
	}
	return evening.Add(-time.Duration(fraction * float64(8*time.Hour))).Truncate(time.Second)
}

func numberByAge(cards []draft.Card) {
	oldestFirst := make([]*draft.Card, len(cards))
	for i := range cards {
		oldestFirst[i] = &cards[i]
	}
	slices.SortStableFunc(oldestFirst, func(a, b *draft.Card) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for i, card := range oldestFirst {
		card.Number = int64(i + 1)
	}
}
