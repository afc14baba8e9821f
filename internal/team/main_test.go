package team_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/team"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

// newTeam makes a team that its first person maintains, and returns its id.
func newTeam(name string, maintainer *testkit.Client, others ...*testkit.Client) int64 {
	maintainer.T.Helper()
	id := testkit.Call[team.Team](maintainer, "POST /teams", JSON{"name": name}).ID
	for _, other := range others {
		maintainer.Do(fmt.Sprintf("PUT /teams/%d/members/%d", id, other.ID), nil).OK()
	}
	return id
}

func grant(owner *testkit.Client, board testkit.Board, teamID int64, role string) {
	owner.T.Helper()
	owner.Do(fmt.Sprintf("PUT /boards/%d/teams/%d", board.ID, teamID), JSON{"role": role}).OK()
}
