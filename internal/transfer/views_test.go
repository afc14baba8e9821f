package transfer_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/savedview"
	"example.com/laneway/internal/testkit"
)

func TestSharedViewsAreExportedAndImported(t *testing.T) {
	_, owner := start(t)
	board := owner.NewBoard("Board")
	owner.NewLabel(board, "Bug")
	owner.NewField(board, "Size", "select", "Small", "Large")
	owner.NewCard(board.Todo, "Parent")
	settingsFor := func(b api.Board) string {
		return fmt.Sprintf(`{"label":["%d"],"assignee":["%d","me"],"parent":["%d"],"column":["%d"],"field":["%d:%d"],"not":["field:%[5]d"],"sort":"-field:%[5]d","layout":"table","zoom":"months"}`,
			b.Labels[0].ID, owner.ID, owner.Cards(b.Columns[0].ID, "")[0].ID, b.Columns[1].ID, b.Fields[0].ID, b.Fields[0].Options[1].ID)
	}
	settings := settingsFor(testkit.Call[api.Board](owner, fmt.Sprintf("GET /boards/%d", board.ID), nil))
	for _, shared := range []bool{true, false} {
		owner.Do(fmt.Sprintf("POST /boards/%d/views", board.ID), fmt.Appendf(nil, `{"name":"View","shared":%t,"settings":%s}`, shared, settings)).OK()
	}

	again := checkRoundTrip(owner, board.ID)
	views := testkit.Call[savedview.SavedViewList](owner, fmt.Sprintf("GET /boards/%d/views", again.ID), nil).Views
	testkit.Equal(t, "imported", api.Map(views, func(v savedview.SavedView) string { return string(api.JSON(v.Settings)) }), []string{settingsFor(again)})

	wrong := bytes.Replace(exportBoard(owner, board.ID, "json"), []byte(`"layout":"table"`), []byte(`"layout":"globe"`), 1)
	owner.Do("POST /imports", wrong).Refused(http.StatusUnprocessableEntity, "unreadable_file")

	owner.Do(fmt.Sprintf("DELETE /fields/%d", again.Fields[0].ID), nil).OK()
	view := testkit.Call[savedview.SavedViewList](owner, fmt.Sprintf("GET /boards/%d/views", checkRoundTrip(owner, again.ID).ID), nil).Views[0]
	testkit.Equal(t, "a copy without its field", []any{view.Incomplete, len(view.Settings.Fields) + len(view.Settings.Not), view.Settings.Sort}, []any{true, 0, api.Sort("")})
}
