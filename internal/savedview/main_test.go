package savedview_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/savedview"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

func viewsOf(board testkit.Board) string { return fmt.Sprintf("/boards/%d/views", board.ID) }

func save(as *testkit.Client, path string, view JSON) savedview.SavedView {
	as.T.Helper()
	return testkit.Call[savedview.SavedView](as, "POST "+path, view)
}

func list(as *testkit.Client, path string) []savedview.SavedView {
	as.T.Helper()
	return testkit.Call[savedview.SavedViewList](as, "GET "+path, nil).Views
}

func names(as *testkit.Client, path string) string {
	as.T.Helper()
	return fmt.Sprint(api.Map(list(as, path), func(view savedview.SavedView) string { return view.Name }))
}

func edit(as *testkit.Client, view savedview.SavedView, patch JSON) testkit.Reply {
	as.T.Helper()
	return as.Do(fmt.Sprintf("PATCH /views/%d", view.ID), patch)
}
