package card_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestOfTwentySavesFromOneVersionOneSucceeds(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients := []*testkit.Client{owner, owner.On(app.Sibling())}
	card := owner.NewCard(board.Todo, "a")

	replies := testkit.Concurrently(20, func(i int) testkit.Reply {
		return clients[i%2].Do(fmt.Sprintf("PATCH /cards/%d", card.ID), JSON{"version": 1, "description": strconv.Itoa(i)})
	})

	stored := owner.Card(card.ID)
	testkit.Equal(t, "version", stored.Version, 2)
	for i, reply := range replies {
		if strconv.Itoa(i) == stored.Description {
			reply.OK()
			continue
		}
		problem := reply.Refused(http.StatusConflict, "stale_version")
		testkit.Equal(t, "the card that came with the refusal", problem.Current, &stored)
	}
}

func TestOnlyTextMakesAnEditStale(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")
	edit := fmt.Sprintf("PATCH /cards/%d", card.ID)

	owner.Move(card.ID, JSON{"column_id": board.Done})
	owner.Edit(card.ID, JSON{"due_date": "2030-03-12", "estimate": 2})
	owner.Edit(card.ID, JSON{"version": 1, "title": "a"})
	testkit.Equal(t, "version", owner.Edit(card.ID, JSON{"version": 1, "title": "b"}).Version, 2)

	app.SQL.Exec("UPDATE cards SET description = 'typed in psql'")
	owner.Do(edit, JSON{"version": 2, "description": "mine", "estimate": 9}).Refused(http.StatusConflict, "stale_version")
	owner.Do(edit, JSON{"description": "mine"}).Refused(http.StatusPreconditionRequired, "version_required")
	after := owner.Card(card.ID)
	testkit.Equal(t, "description", after.Description, "typed in psql")
	testkit.Equal(t, "estimate", after.Estimate, new(2.0))
}

func TestIfMatch(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")
	edit := fmt.Sprintf("PATCH /cards/%d", card.ID)
	etag := owner.Do(fmt.Sprintf("GET /cards/%d", card.ID), nil).Header.Get("ETag")

	testkit.Equal(t, "next ETag", owner.With("If-Match", etag).Do(edit, JSON{"title": "b"}).OK().Header.Get("ETag"), `"2"`)
	for _, stale := range []string{etag, `W/"2"`, `2`, `"02"`, `nonsense`} {
		problem := owner.With("If-Match", stale).Do(edit, JSON{"title": "x"}).Refused(http.StatusPreconditionFailed, "stale_version")
		testkit.Equal(t, "current title", problem.Current.Title, "b")
	}
	owner.With("If-Match", `"2"`).Do(edit, JSON{"title": "x", "version": 1}).Refused(http.StatusConflict, "stale_version")
	owner.With("If-Match", `"7" , "2"`).Do(edit, JSON{"title": "c"}).OK()
	owner.With("If-Match", "*").Do(edit, JSON{"title": "d"}).OK()

	reread := owner.With("If-None-Match", `"4"`).Do(fmt.Sprintf("GET /cards/%d", card.ID), nil)
	testkit.Equal(t, "status of a conditional read", reread.Status, http.StatusOK)
}

func TestPatchLeavesOmittedFieldsAndNullClears(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "a").ID
	type fields struct {
		Description, Reason string
		Due                 *string
		Estimate            *float64
		Blocked             bool
	}
	edit := func(patch JSON) fields {
		c := owner.Edit(id, patch)
		return fields{c.Description, c.BlockedReason, c.DueDate, c.Estimate, c.Blocked}
	}

	full := fields{"text", "waiting", new("2030-03-12"), new(0.25), true}
	testkit.Equal(t, "set", edit(JSON{"version": 1, "description": "text", "due_date": "2030-03-12", "estimate": 0.25, "blocked_reason": "waiting"}), full)
	testkit.Equal(t, "omitted", edit(JSON{}), full)
	testkit.Equal(t, "revision after changing nothing", owner.Edit(id, JSON{"estimate": 0.25}).Rev, board.Rev+2)
	testkit.Equal(t, "cleared", edit(JSON{"version": 2, "description": nil, "due_date": nil, "estimate": nil, "blocked": false}), fields{})
}

func TestEditRefusesBadValues(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")

	for _, patch := range []JSON{
		{"title": ""}, {"title": " \t\n"}, {"title": strings.Repeat("x", 1001)}, {"title": "a\x00b"}, {"title": 7}, {"title": nil},
		{"description": strings.Repeat("é", 500_001)}, {"description": "\x00"},
		{"due_date": "12/03/2030"}, {"due_date": "2030-02-30"}, {"due_date": "0000-01-01"}, {"due_date": "2030-03-12T00:00:00Z"},
		{"estimate": -1}, {"estimate": 0.125}, {"estimate": "3"},
		{"blocked": false, "blocked_reason": "why"}, {"board_id": 2}, {"TITLE": ""},
	} {
		patch["version"] = 1
		owner.Do(fmt.Sprintf("PATCH /cards/%d", card.ID), patch).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	testkit.Equal(t, "card", owner.Card(card.ID), card)
}

// It runs alone: the race detector makes its text slow to parse, and other tests' large texts would queue behind it.
func TestTextComesBackAsTyped(t *testing.T) {
	app := testkit.Start(t)
	t.Cleanup(app.SQL.CheckInvariants)
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	title := ` <b>"'); DROP TABLE cards; --%s\ 👩‍👩‍👧 `
	description := strings.Repeat("<\n", 500_000)

	card := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": title, "description": description})
	if stored := owner.Card(card.ID); stored.Title != title || stored.Description != description {
		t.Errorf("stored %q with a description of %d bytes", stored.Title, len(stored.Description))
	}
}

// At any moment these two zones are on different days.
func TestLatenessFollowsTheBoardsTimeZone(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	setZone := func(zone string) api.Board {
		return testkit.Call[api.Board](owner, fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"time_zone": zone})
	}
	id := owner.NewCard(board.Todo, "a").ID
	due := setZone("Etc/GMT+12").Today

	testkit.Equal(t, "late on the day", owner.Edit(id, JSON{"due_date": due}).Overdue, false)
	testkit.Equal(t, "due today", len(owner.Cards(board.Todo, "due=today")), 1)
	setZone("Pacific/Kiritimati")
	testkit.Equal(t, "late a day on", owner.Card(id).Overdue, true)
	testkit.Equal(t, "due date", owner.Card(id).DueDate, &due)
	testkit.Equal(t, "found as overdue", len(owner.Cards(board.Todo, "due=overdue")), 1)
	testkit.Equal(t, "late once done", owner.Move(id, JSON{"column_id": board.Done}).Overdue, false)
	testkit.Equal(t, "found as overdue once done", len(owner.Cards(board.Done, "due=overdue")), 0)
}
