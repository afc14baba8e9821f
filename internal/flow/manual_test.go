package flow_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
)

func readDoc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + name)
	testkit.Check(t, err)
	return string(text)
}

// busySample adds to the sample board a card that was blocked and met its due date, and one that is assigned and in progress.
func busySample(t *testing.T) *pastBoard {
	t.Helper()
	b := sampleBoard(t)
	column := func(kind string) int64 {
		return testkit.Value[int64](b.app.SQL, "SELECT min(column_id) FROM analytics.columns WHERE kind = $1", kind)
	}
	cards := b.owner.NewCards(column("todo"), "Finished", "Assigned")
	b.owner.Edit(cards[0], JSON{"blocked": true, "blocked_reason": "Legal", "due_date": b.date(1)})
	b.owner.Move(cards[0], JSON{"column_id": column("done")})
	b.owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", cards[1], b.owner.ID), nil).OK()
	b.owner.Move(cards[1], JSON{"column_id": column("doing")})
	return b
}

func expectAnswer(t *testing.T, analyst testkit.SQL, query string) {
	t.Helper()
	if testkit.Value[int](analyst, "SELECT count(*) FROM ("+query+") q WHERE q IS NOT NULL") == 0 {
		t.Errorf("no whole row from:\n%s", query)
	}
}

func TestQueriesInTheManualGiveAnswers(t *testing.T) {
	b := busySample(t)
	analyst, manual := b.analyst("reader", b.owner), readDoc(t, "analytics.md")

	queries := regexp.MustCompile("(?s)```sql\n(.*?);\n```").FindAllStringSubmatch(manual, -1)
	testkit.Equal(t, "queries", len(queries), 12)
	for _, query := range queries {
		expectAnswer(t, analyst, query[1])
	}
	for _, view := range views(analyst) {
		testkit.Equal(t, "the manual lists "+view, strings.Contains(manual, "| `"+strings.TrimPrefix(view, "analytics.")+"` |"), true)
	}
}

// These queries join views, so they could be wrong where the views are right.
func (d *diary) checkManual() {
	manual := readDoc(d.t, "analytics.md")
	check := func(question, key, figure string, want map[string]int) {
		d.t.Helper()
		query := regexp.MustCompile("(?s)" + question + "[^\n]*\n\n```sql\n(.*?);\n```").FindStringSubmatch(manual)[1]
		query = strings.Replace(query, "now() - interval '14 days'", fmt.Sprintf("to_timestamp(%d)", d.at(diaryTicks/2).Unix()), 1)
		testkit.Equal(d.t, question, testkit.Value[map[string]int](d.app.SQL, fmt.Sprintf(`
			SELECT jsonb_object_agg(key, figure)
			FROM (SELECT concat_ws(' ', %s) AS key, sum(%s) AS figure FROM (%s) q GROUP BY 1) sums WHERE figure > 0`, key, figure, query)), want)
	}

	load, labelled, past := map[string]int{}, map[string]int{}, map[string]int{}
	for card := range d.ids {
		if l := d.looks[diaryTicks-1][card]; l.open() && l.assignee != "" {
			load[l.assignee]++
		}
		if _, finished := d.cycle(card); finished != never && d.looks[finished][card].label != "" {
			labelled[d.day(finished)[:8]+"01 "+d.looks[finished][card].label]++
		}
		if l := d.looks[diaryTicks/2][card]; l.exists && !l.archived {
			past[fmt.Sprintf("Card %d %s {%s}", card, d.Columns[l.column].Name, l.assignee)]++
		}
	}
	check("Who has how much", "name", "in_progress + waiting", load)
	check("How is lead time changing", "month, label", "cards", labelled)
	check("What was on the board", "title, column_name, assignees", "1", past)
}

func TestQueriesInTheGrafanaDashboardGiveAnswers(t *testing.T) {
	b := busySample(t)
	analyst := b.analyst("grafana", b.owner)
	var dashboard struct {
		Templating struct {
			List []struct {
				Type  string `json:"type"`
				Query string `json:"query"`
			} `json:"list"`
		} `json:"templating"`
		Panels []struct {
			Targets []struct {
				RawSQL string `json:"rawSql"`
			} `json:"targets"`
		} `json:"panels"`
	}
	testkit.Check(t, json.Unmarshal([]byte(readDoc(t, "deploy/grafana-dashboard.json")), &dashboard))

	var queries []string
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			queries = append(queries, variable.Query)
		}
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.RawSQL)
		}
	}
	testkit.Equal(t, "queries", len(queries), 12)

	// As Grafana expands them.
	timeFilter, now := regexp.MustCompile(`\$__timeFilter\((\w+)\)`), time.Now().UTC()
	between := fmt.Sprintf("$1 BETWEEN '%s' AND '%s'", now.AddDate(0, 0, -90).Format(time.RFC3339Nano), now.Format(time.RFC3339Nano))
	for _, query := range queries {
		expectAnswer(t, analyst, strings.ReplaceAll(timeFilter.ReplaceAllString(query, between), "$board", fmt.Sprint(b.ID)))
	}
}
