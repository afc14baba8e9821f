package upgrade_test

import (
	"fmt"

	"example.com/laneway/internal/testkit"
)

// analystQuestions read every view of the first version, less what changes with the day of asking.
var analystQuestions = []string{
	"SELECT * FROM analytics.boards ORDER BY board_id",
	"SELECT * FROM analytics.columns ORDER BY column_id",
	"SELECT * FROM analytics.cards ORDER BY board_id, card_id",
	"SELECT * FROM analytics.aging ORDER BY board_id, card_id",
	"SELECT * FROM analytics.cycle_times ORDER BY board_id, card_id",
	"SELECT * FROM analytics.cycle_time_summary ORDER BY board_id",
	"SELECT * FROM analytics.stage_dates ORDER BY board_id, card_id, stage",
	"SELECT * FROM analytics.time_in_column ORDER BY column_id",
	"SELECT * FROM analytics.throughput WHERE finished > 0 ORDER BY board_id, day",
	"SELECT * FROM analytics.visits WHERE left_at IS NOT NULL ORDER BY card_id, entered_at, left_at, column_id",
	"SELECT board_id, card_id, column_id, entered_at FROM analytics.visits WHERE left_at IS NULL ORDER BY card_id",
	"SELECT column_id, arrived, min(day) FROM analytics.cumulative_flow WHERE arrived > 0 GROUP BY 1, 2 ORDER BY 1, 2",
}

func ids(a asker, table string) []int64 {
	return testkit.Column[int64](a.app.SQL, "SELECT id FROM "+table+" ORDER BY id")
}

// about has one question for each row of the table and each route.
func about(a asker, who, table string, routes ...string) (questions []answer) {
	for _, id := range ids(a, table) {
		for _, route := range routes {
			questions = append(questions, answer{Who: who, Question: fmt.Sprintf("GET /%s/%d%s", table, id, route)})
		}
	}
	return questions
}

func boardQuestions(a asker, who string) (questions []answer) {
	questions = append(questions, about(a, who, "boards", "/view", "/archive", "/notes", "/canvases", "/flow?from=2024-03-01&to=2024-03-10",
		"/export?format=json", "/export?format=csv", "/export?format=stages")...)
	questions = append(questions, about(a, who, "cards", "", "/history", "/comments", "/children", "/notes", "/revisions", "/revisions/1")...)
	questions = append(questions, about(a, who, "notes", "", "/revisions", "/revisions/1")...)
	questions = append(questions, about(a, who, "canvases", "", "/revisions", "/revisions/1")...)
	for _, query := range analystQuestions {
		questions = append(questions, answer{Who: analystLogin, Question: query})
	}
	return questions
}

func instanceQuestions(a asker) []answer {
	questions := boardQuestions(a, "Owner")
	questions = append(questions, about(a, "Owner", "boards", "/webhooks", "/tracker")...)
	questions = append(questions, about(a, "Owner", "webhooks", "/deliveries")...)
	questions = append(questions, about(a, "Owner", "cards", "/issue")...)
	questions = append(questions, answer{Who: "Owner", Question: "GET /canvases/1/lease"})
	questions = append(questions, about(a, "Editor", "cards", "/history")...)
	questions = append(questions, about(a, "Editor", "boards", "/view")...)
	for _, who := range []string{"Owner", "Editor", "Viewer"} {
		for _, route := range []string{"/me", "/me/account", "/me/cards", "/boards", "/inbox", "/tokens", "/invitations", "/accounts", "/search?q=pay"} {
			questions = append(questions, answer{Who: who, Question: "GET " + route})
		}
	}
	return questions
}
