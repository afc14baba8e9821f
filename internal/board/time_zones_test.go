package board_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"example.com/laneway/internal/api"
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

func TestZonesThatAServerMayLackAreReplacedAtTheStart(t *testing.T) {
	app, owner, legacy := testkit.StartWithBoard(t)
	unknown := owner.NewBoard("From a system with newer zones")
	app.SQL.Exec(fmt.Sprintf(`
		ALTER TABLE boards DISABLE TRIGGER check_time_zone;
		UPDATE boards SET time_zone = CASE id WHEN %d THEN 'US/Eastern' ELSE 'Atlantic/Atlantis' END;
		SET CONSTRAINTS ALL IMMEDIATE;
		ALTER TABLE boards ENABLE TRIGGER check_time_zone`, legacy.ID))

	owner = owner.On(app.Sibling())
	for id, want := range map[int64]string{legacy.ID: "America/New_York", unknown.ID: "UTC"} {
		testkit.Equal(t, "zone", testkit.Call[api.Board](owner, fmt.Sprint("GET /boards/", id), nil).TimeZone, want)
	}
	offered := testkit.Call[board.TimeZoneList](owner, "GET /time-zones", nil).Names
	testkit.Equal(t, "a legacy name is offered", slices.ContainsFunc(offered, regexp.MustCompile(`^(US|Canada|Brazil|Chile|Mexico)/`).MatchString), false)
}
