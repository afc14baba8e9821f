package flow_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
)

// These tests compare with the test data of jira-agile-metrics, which is not ours to keep in the
// repository: LANEWAY_SAMPLES names its folder. That tool counts one day fewer than we do.

var publishedStages = []string{"Backlog", "Committed", "Build", "Test", "Done"}

// publishedBoard's today is the day on which the published ages were taken.
func publishedBoard(t *testing.T) (b *pastBoard, read func(name string) string) {
	t.Helper()
	folder := os.Getenv("LANEWAY_SAMPLES")
	if folder == "" {
		t.Skip("LANEWAY_SAMPLES is not set")
	}
	t.Parallel()
	app := testkit.Start(t)
	b = newBoard(t, app, app.User("Owner"), "Backlog:todo Committed:doing Build:doing Test:doing Done:done").endingToday()
	return b, func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, "flow", name))
		testkit.Check(t, err)
		return string(text)
	}
}

func shifted(t *testing.T, date string) int {
	t.Helper()
	day, err := time.Parse(time.DateOnly, date)
	testkit.Check(t, err)
	return int(day.Sub(time.Date(2018, time.January, 10, 0, 0, 0, 0, time.UTC)).Hours() / 24)
}

func TestPublishedBoard(t *testing.T) {
	b, read := publishedBoard(t)
	records, err := csv.NewReader(strings.NewReader(read("jam-18-cards.csv"))).ReadAll()
	testkit.Check(t, err)
	for _, record := range records[1:] {
		var steps []step
		for stage, date := range record[1:] {
			if date != "" {
				steps = append(steps, step{column: publishedStages[stage], at: b.dayZero.AddDate(0, 0, shifted(t, date))})
			}
		}
		b.cardWith(record[0], steps...)
	}
	var want struct {
		Days       []string       `json:"days"`
		CFD        [][]int        `json:"cfd"`
		WIP        []int          `json:"wip"`
		Throughput map[string]int `json:"throughput"`
		Histogram  map[int]int    `json:"cycle_time_histogram"`
		Ages       map[string]int `json:"age_on_2018-01-10"`
	}
	testkit.Check(t, json.Unmarshal([]byte(read("jam-18-cards.expected.json")), &want))

	testkit.Equal(t, "days", len(want.Days), 9)
	for i, date := range want.Days {
		onDay := fmt.Sprintf("AND day = '%s'", b.date(shifted(t, date)))
		b.expect("cumulative_flow", "arrived", onDay+" ORDER BY stage", strings.Fields(strings.Trim(fmt.Sprint(want.CFD[i]), "[]"))...)
		b.expect("cumulative_flow", "max(arrived) FILTER (WHERE kind = 'doing') - max(arrived) FILTER (WHERE kind = 'done')", onDay, fmt.Sprint(want.WIP[i]))
		b.expect("throughput", "finished", onDay, fmt.Sprint(want.Throughput[date]))
	}
	for days, cards := range want.Histogram {
		b.expect("cycle_times", "count(*)", fmt.Sprint("AND cycle_days = ", days+1), fmt.Sprint(cards))
	}
	for title, age := range want.Ages {
		b.expect("aging", "age_days", fmt.Sprintf("AND title = '%s'", title), fmt.Sprint(age+1))
	}
	b.expect("aging", "count(*)", "", fmt.Sprint(len(want.Ages)))
	b.expect("cycle_time_summary", "cards, p50_days", "", "6 6")
}

func TestPublishedHistories(t *testing.T) {
	b, read := publishedBoard(t)
	var want struct {
		Cases []struct {
			ID         string            `json:"id"`
			Moves      [][2]string       `json:"moves"`
			StageDates map[string]string `json:"stage_dates"`
			CycleTime  *int              `json:"cycle_time"`
		} `json:"cases"`
	}
	testkit.Check(t, json.Unmarshal([]byte(read("jam-histories.expected.json")), &want))

	testkit.Equal(t, "cases", len(want.Cases), 6)
	for _, c := range want.Cases {
		var steps []step
		for _, move := range c.Moves {
			steps = append(steps, step{column: move[1], at: b.dayZero.AddDate(0, 0, shifted(t, move[0]))})
		}
		ofCard := fmt.Sprint("AND card_id = ", b.cardWith(c.ID, steps...))

		var dates, cycleDays []string
		for _, stage := range publishedStages {
			if date := c.StageDates[stage]; date != "" {
				dates = append(dates, stage+" "+b.date(shifted(t, date)))
			}
		}
		if c.CycleTime != nil {
			cycleDays = append(cycleDays, fmt.Sprint(*c.CycleTime+1))
		}
		b.expect("stage_dates", "column_name, entered_on", ofCard+" ORDER BY stage", dates...)
		b.expect("cycle_times", "cycle_days", ofCard, cycleDays...)
	}
}
