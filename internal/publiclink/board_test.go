package publiclink_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/publiclink"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// cardFields is all that a visitor is told of a card. Think before adding to it.
var cardFields = []string{
	"blocked", "column_id", "cover_id", "due_date", "has_description", "id", "key", "labels", "number", "overdue", "position", "tasks_done", "tasks_total", "title",
}

func TestAVisitorSeesCardsAndNothingElse(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	do := func(body any, route string, ids ...any) { owner.Do(fmt.Sprintf(route, ids...), body).OK() }
	elsewhere := owner.NewBoard("Secret board")
	parent, archived, inArchivedColumn := owner.NewCard(elsewhere.Todo, "Secret").ID, owner.NewCard(board.Todo, "Secret").ID, owner.NewCard(board.Done, "Secret").ID
	id := owner.NewCard(board.Todo, "Shown").ID
	owner.Edit(id, JSON{"version": 1, "description": "- [x] Told", "parent_id": parent, "blocked": true, "blocked_reason": "Secret"})
	owner.NewLabel(board, "Secret")
	do(nil, "PUT /cards/%d/labels/%d", id, owner.NewLabel(board, "Bug"))
	do(nil, "PUT /cards/%d/assignees/%d", id, owner.Add(board, app.User("Secret"), "editor").ID)
	do(JSON{"body": "Secret"}, "POST /cards/%d/comments", id)
	do(nil, "POST /cards/%d/archive", archived)
	do(JSON{"name": "Secret"}, "PATCH /columns/%d", board.Done)
	do(nil, "POST /columns/%d/archive", board.Done)
	visitor := share(app, owner, board, nil)

	t.Run("in replies", func(t *testing.T) {
		visitor := visitor.In(t)
		for _, route := range []string{"GET /public/board", fmt.Sprintf("GET /public/columns/%d/cards", board.Todo), fmt.Sprintf("GET /public/cards/%d", id)} {
			reply := visitor.Do(route, nil).OK()
			text := string(reply.Body)
			testkit.Equal(t, "shown and secret in "+text, []bool{strings.Contains(text, "Shown"), strings.Contains(text, "Secret")}, []bool{true, false})
			testkit.Equal(t, "headers", []string{reply.Header.Get("X-Robots-Tag"), reply.Header.Get("Cache-Control")}, []string{"noindex", "no-store"})
		}
		card := testkit.Call[JSON](visitor, fmt.Sprintf("GET /public/cards/%d", id), nil)
		testkit.Equal[any](t, "description", card["description"], "- [x] Told")
		testkit.Equal[any](t, "labels", card["labels"], []any{JSON{"name": "Bug", "color": "gray"}})
		delete(card, "description")
		testkit.Equal(t, "fields", slices.Sorted(maps.Keys(card)), cardFields)

		for _, hidden := range []int64{parent, archived, inArchivedColumn} {
			visitor.Do(fmt.Sprintf("GET /public/cards/%d", hidden), nil).Refused(http.StatusNotFound, "not_found")
		}
		for _, hidden := range []int64{elsewhere.Todo, board.Done} {
			visitor.Do(fmt.Sprintf("GET /public/columns/%d/cards", hidden), nil).Refused(http.StatusNotFound, "not_found")
		}
		testkit.Equal(t, "the page's header", visitor.DoAtRoot("GET /public", nil).Header.Get("X-Robots-Tag"), "noindex")
	})

	t.Run("in frames", func(t *testing.T) {
		member, _ := owner.In(t).Watch(board.ID)
		socket := watch(visitor.In(t))
		// next reads the very next frame, so one about presence or a note would fail.
		next := func() (fields []string, cards []JSON) {
			_, data, err := socket.Conn.Read(t.Context())
			testkit.Check(t, err)
			var frame map[string]json.RawMessage
			testkit.Check(t, json.Unmarshal(data, &frame))
			testkit.Check(t, json.Unmarshal(frame["cards"], &cards))
			return slices.Sorted(maps.Keys(frame)), cards
		}
		testkit.Equal(t, "who is present", member.Expect("presence").UserIDs, []int64{owner.ID})

		owner.Move(id, JSON{"column_id": board.Doing})
		fields, cards := next()
		testkit.Equal(t, "the frame's fields", fields, []string{"card_ids", "cards", "counts", "from", "read_at", "rev", "type"})
		testkit.Equal(t, "the card's fields", slices.Sorted(maps.Keys(cards[0])), cardFields)
		testkit.Equal[any](t, "its column", cards[0]["column_id"], float64(board.Doing))

		do(JSON{"title": "Secret"}, "POST /boards/%d/notes", board.ID)
		noted, _ := next()
		testkit.Equal(t, "the fields for a note", noted, fields)
		owner.Move(id, JSON{"column_id": elsewhere.Todo})
		_, cards = next()
		testkit.Equal(t, "cards once it has left the board", cards, []JSON{})

		socket.Send(JSON{"type": "subscribe", "board_id": elsewhere.ID})
		socket.ExpectClose(4400)
	})

	t.Run("only the images that cards show", func(t *testing.T) {
		owner, visitor, png := owner.In(t), visitor.In(t), testkit.PNG(t, 1280, 720)
		card := owner.NewCard(board.Doing, "With files").ID
		attach := func(cardID int64) int64 { return owner.Attach(cardID, "a.png", png).ID }
		get := func(id int64) testkit.Reply {
			return visitor.Do(fmt.Sprintf("GET /public/images/%d", id), nil)
		}
		cover, drawn, linked, unnamed, foreign := attach(card), attach(card), attach(card), attach(card), attach(parent)
		document := owner.Attach(card, "a.svg", []byte("<svg/>")).ID
		owner.Edit(card, JSON{"version": 1, "description": fmt.Sprintf(
			`![a \[1\]](attachment:%d) [b](attachment:%d) ![c](attachment:%d) ![d](attachment:%d) ![e](attachment:%d0)`, drawn, linked, foreign, document, unnamed)})
		do(JSON{"attachment_id": cover}, "PUT /cards/%d/cover", card)

		testkit.Equal(t, "the cover", testkit.Call[api.PublicCard](visitor, fmt.Sprintf("GET /public/cards/%d", card), nil).CoverID, &cover)
		for _, shown := range []int64{cover, drawn} {
			small, _, err := image.DecodeConfig(bytes.NewReader(get(shown).OK().Body))
			testkit.Check(t, err)
			testkit.Equal(t, "its thumbnail's width", small.Width, 640)
		}
		for _, hidden := range []int64{linked, unnamed, foreign, document} {
			get(hidden).Refused(http.StatusNotFound, "not_found")
		}

		do(nil, "DELETE /attachments/%d", drawn)
		get(drawn).Refused(http.StatusNotFound, "not_found")
		do(nil, "POST /cards/%d/archive", card)
		get(cover).Refused(http.StatusNotFound, "not_found")
	})

	t.Run("no photo with its camera's data", func(t *testing.T) {
		owner, visitor := owner.In(t), visitor.In(t)
		var plain bytes.Buffer
		testkit.Check(t, jpeg.Encode(&plain, image.NewGray(image.Rect(0, 0, 400, 300)), nil))
		photo := slices.Concat(plain.Bytes()[:2], []byte("\xff\xfe\x00\x08Secret"), plain.Bytes()[2:])
		card := owner.NewCard(board.Doing, "With photos").ID
		asCover := func(content []byte) testkit.Reply {
			id := owner.Attach(card, "a.jpg", content).ID
			do(JSON{"attachment_id": id}, "PUT /cards/%d/cover", card)
			return visitor.Do(fmt.Sprintf("GET /public/images/%d", id), nil)
		}
		for _, file := range [][]byte{photo, append(testkit.PNG(t, 400, 300), "Secret"...)} {
			testkit.Equal(t, "the data is sent", bytes.Contains(asCover(file).OK().Body, []byte("Secret")), false)
			// Half an image cannot be resized, so members get the file itself as its thumbnail.
			asCover(file[:len(file)/2]).Refused(http.StatusNotFound, "not_found")
		}
	})

	t.Run("a page at a time", func(t *testing.T) {
		visitor := visitor.In(t)
		app.SQL.Exec("SELECT create_card($1, $2, 'Card ' || n) FROM generate_series(1, 75) n", owner.ID, board.Todo)
		column := testkit.Call[publiclink.PublicBoard](visitor, "GET /public/board", nil).Columns[0]
		testkit.Equal(t, "count and first page", []int{int(column.Count), len(column.Cards)}, []int{75, 50})
		route := fmt.Sprintf("GET /public/columns/%d/cards?limit=20&cursor=", board.Todo)
		for column.NextCursor != nil {
			page := testkit.Call[publiclink.PublicCardPage](visitor, route+*column.NextCursor, nil)
			column.Cards, column.NextCursor = append(column.Cards, page.Cards...), page.NextCursor
		}
		testkit.Equal(t, "titles", api.Map(column.Cards, func(c api.PublicCard) string { return c.Title }), owner.Titles(board.Todo))
		visitor.Do(route+"nonsense", nil).Refused(http.StatusUnprocessableEntity, "bad_cursor")
	})
}

func TestVisitorsLeaveRoomForMembers(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t, func(c *server.Config) { c.Requests.Requests, c.Sockets.Sockets = 32, 16 })
	visitor := share(app, owner, board, nil)

	// An address has an eighth of the sockets.
	first := watch(visitor)
	watch(visitor)
	dial(visitor).ExpectClose(websocket.StatusTryAgainLater)
	member, _ := owner.Watch(board.ID)
	owner.NewCard(board.Todo, "Card")
	member.Expect("changed")
	first.Expect("changed")

	// And an eighth of the requests. The lock holds up visitors only.
	lock, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer lock.Rollback(t.Context()) //nolint:errcheck // it has ended, unless the test failed
	_, err = lock.Exec(t.Context(), "ALTER VIEW open_public_links SET (security_barrier = false)")
	testkit.Check(t, err)

	const crowd, admitted = 20, 4
	statuses := make(chan int, crowd)
	for i := range crowd {
		go func() { statuses <- visitor.Do(fmt.Sprintf("GET /public/cards/%d", 1000+i), nil).Status }()
	}
	for range crowd - admitted {
		testkit.Equal(t, "past the limit", <-statuses, http.StatusTooManyRequests)
	}
	testkit.Equal(t, "what a member reads meanwhile", owner.Titles(board.Todo), []string{"Card"})
	testkit.Equal(t, "visitors answered meanwhile", len(statuses), 0)
	testkit.Check(t, lock.Rollback(t.Context()))
	for range admitted {
		testkit.Equal(t, "within the limit", <-statuses, http.StatusNotFound)
	}
}
