package transfer_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

func keyNow(as *testkit.Client, key string) string {
	as.T.Helper()
	return testkit.Call[api.Card](as, "GET /keys/"+key, nil).Key
}

func TestImportedKeysKeepWorking(t *testing.T) {
	app, owner := start(t)
	const oneProject = "Key,Title,Status\nSHOP-7,Pay,Open\nSHOP-9,Ship,Open\n"
	preview := func() []string {
		return testkit.Call[transfer.ImportPreview](owner, "POST /imports/preview", []byte(oneProject)).Warnings
	}
	foretold := preview()
	report, shop := importBoard(owner, "name=Store", []byte(oneProject))
	testkit.Equal(t, "warnings while the key is free", append(foretold, report.Warnings...), []string{})
	testkit.Equal(t, "one project", []string{shop.Key, keyNow(owner, "shop-9")}, []string{"SHOP", "SHOP-9"})

	colleague := app.User("Colleague")
	checkWarnings(t, preview(), "The key SHOP is or was in use here, so the board gets another.")
	report, _ = importBoard(colleague, "name=Store", []byte(oneProject))
	checkWarnings(t, report.Warnings, "The key SHOP is or was in use here, so the board gets STO.")
	testkit.Equal(t, "the same again, by someone else", keyNow(colleague, "SHOP-9"), "STO-9")

	importBoard(owner, "name=Mixed", []byte("Key,Title,Status\nABC-5,One,Open\nDEF-5,Two,Open\n"))
	testkit.Equal(t, "two projects", keyNow(owner, "DEF-5"), "MIX-2")
	testkit.Equal(t, "a later board", owner.NewBoard("Default").Key, "DEF2")
	owner.Do(fmt.Sprintf("PATCH /boards/%d", shop.ID), JSON{"key": "ABC"}).Refused(http.StatusConflict, "key_taken")
}

func TestAnExportBringsItsKeysToAnotherServer(t *testing.T) {
	_, owner := start(t)
	board := owner.NewBoard("Website")
	owner.NewCard(board.Todo, "Card")
	owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"key": "SITE"}).OK()
	file := exportBoard(owner, board.ID, "json")

	elsewhere := testkit.Start(t).User("Owner")
	importBoard(elsewhere, "", file)
	testkit.Equal(t, "there", keyNow(elsewhere, "WEB-1"), "SITE-1")
	_, beside := importBoard(owner, "", file)
	testkit.Equal(t, "beside the original", beside.Key, "WEB2")
}
