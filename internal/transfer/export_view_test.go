package transfer_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestCSVCanBeLimitedToAView(t *testing.T) {
	_, owner := start(t)
	_, board := importBoard(owner, "", []byte("Title,Status,Priority,Archived\nC,Open,low,\nA,Open,high,\nD,Open,,\nB,Done,high,\nGone,Open,high,yes\n"))
	for query, want := range map[string]string{
		"":                            "[C A D Gone B]",
		"&sort=manual":                "[C A D B]",
		"&priority=high":              "[A B]",
		"&priority=none&not=priority": "[C A B]",
		"&state=open&sort=-title":     "[D C A]",
		"&q=nothing":                  "[]",
	} {
		rows := parseCSV(t, exportBoard(owner, board.ID, "csv"+query))
		testkit.Equal(t, query, fmt.Sprint(api.Map(rows[1:], func(row []string) string { return row[2] })), want)
	}
	owner.Do(fmt.Sprintf("GET /boards/%d/export?priority=high", board.ID), nil).Refused(http.StatusUnprocessableEntity, "invalid")
}
