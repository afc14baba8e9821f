package board_test

import (
	"slices"
	"testing"

	"example.com/laneway/internal/board"
	"example.com/laneway/internal/testkit"
)

func TestTheZonesOnOfferAreThoseThatABoardKeeps(t *testing.T) {
	app, owner, _ := testkit.StartWithBoard(t)
	zones := testkit.Call[board.TimeZoneList](owner, "GET /time-zones?local=Asia/Calcutta", nil)
	testkit.Equal(t, "local, and UTC", []any{zones.Local, slices.Contains(zones.Names, "UTC")}, []any{"Asia/Kolkata", true})
	testkit.Equal(t, "as kept", testkit.Column[string](app.SQL, "SELECT board_zone_name(unnest($1::text[]))", zones.Names), zones.Names)
	testkit.Equal(t, "an unknown one", testkit.Call[board.TimeZoneList](owner, "GET /time-zones?local=Atlantic/Atlantis", nil).Local, "")
}
