package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestArchiveRestoreAndDelete(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCards(board.Doing, "a", "b", "c")[1]
	archive, restore, remove := fmt.Sprintf("POST /cards/%d/archive", id), fmt.Sprintf("POST /cards/%d/restore", id), fmt.Sprintf("DELETE /cards/%d", id)

	owner.Do(remove, nil).Refused(http.StatusConflict, "not_archived")
	archived := testkit.Call[api.CardDetail](owner, archive, nil)
	testkit.Equal(t, "archived again", testkit.Call[api.CardDetail](owner, archive, nil), archived)
	testkit.Equal(t, "last column", archived.ColumnID, board.Doing)
	testkit.Equal(t, "cards", owner.Titles(board.Doing), []string{"a", "c"})
	owner.Do(fmt.Sprintf("POST /cards/%d/move", id), JSON{"column_id": board.Todo}).Refused(http.StatusConflict, "archived")
	owner.Do(fmt.Sprintf("PATCH /cards/%d", id), JSON{"estimate": 1}).Refused(http.StatusConflict, "archived")

	owner.Do(restore, nil).OK()
	owner.Do(restore, nil).OK()
	testkit.Equal(t, "back in its place", owner.Titles(board.Doing), []string{"a", "b", "c"})

	owner.Do(archive, nil).OK()
	testkit.Equal(t, "status", owner.Do(remove, nil).Status, http.StatusNoContent)
	owner.Do(fmt.Sprintf("GET /cards/%d", id), nil).Refused(http.StatusNotFound, "not_found")
}

func TestRestoreWhenItsColumnIsGone(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Doing, "homeless").ID
	owner.NewCard(board.Todo, "first")
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", board.Doing), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /columns/%d", board.Doing), nil).OK()

	owner.Do(fmt.Sprintf("POST /cards/%d/restore", id), nil).OK()
	testkit.Equal(t, "first column", owner.Titles(board.Todo), []string{"first", "homeless"})
}

func TestArchiveListsLatestFirst(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	for _, id := range owner.NewCards(board.Todo, "red one", "blue", "red two", "live")[:3] {
		owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	}
	list := func(query string) card.ArchivePage {
		return testkit.Call[card.ArchivePage](owner, fmt.Sprintf("GET /boards/%d/archive?%s", board.ID, query), nil)
	}

	first := list("limit=2")
	testkit.Equal(t, "first page", testkit.TitlesOf(first.Cards), []string{"red two", "blue"})
	testkit.Equal(t, "second page", testkit.TitlesOf(list("cursor="+*first.NextCursor).Cards), []string{"red one"})
	testkit.Equal(t, "search", testkit.TitlesOf(list("q=RED").Cards), []string{"red two", "red one"})
}
