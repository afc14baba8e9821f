package routine_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/routine"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

func newTemplate(c *testkit.Client, board testkit.Board, body JSON) routine.CardTemplate {
	c.T.Helper()
	return testkit.Call[routine.CardTemplate](c, fmt.Sprintf("POST /boards/%d/card-templates", board.ID), body)
}
