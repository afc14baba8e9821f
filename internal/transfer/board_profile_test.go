package transfer_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestABoardsDescriptionAndColorComeAlongAndItArrivesPrivate(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"description": `Été "1"`, "color": "teal", "join_role": "editor"}).OK()
	testkit.Equal(t, "from an export", checkRoundTrip(owner, board.ID).BoardProfile, api.BoardProfile{Description: `Été "1"`, Color: "teal"})

	report, fromTrello := importBoard(owner, "", api.JSON(JSON{"desc": strings.Repeat("é", 600), "lists": []any{}, "cards": []any{}}))
	testkit.Equal(t, "the length of Trello's", len([]rune(fromTrello.Description)), 500)
	testkit.Equal(t, "a warning", strings.Contains(fmt.Sprint(report.Warnings), "shortened"), true)
}
