package flow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

// The views look back from a card's last visit. This model plays its moves forwards, as the manual tells them.
func TestStageDatesAgreeWithAReplayOfRandomHistories(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	b := newBoard(t, app, app.User("Owner"), "Done:done Ideas:todo Build:doing Dropped:dropped Ready:todo Test:doing")
	stages := []string{"Ideas", "Ready", "Build", "Test", "Done"}
	const firstDoing, done, undated = 2, 4, 0
	random := rand.New(rand.NewPCG(1, 2))

	var wantDates, wantCycles []string
	for range 200 {
		var history []string
		var column string
		dates, day := make([]int, len(stages)), 1
		for range 1 + random.IntN(8) {
			column, day = b.Columns[random.IntN(len(b.Columns))].Name, day+random.IntN(3)
			history = append(history, fmt.Sprint(column, " ", day))
			if stage := slices.Index(stages, column); stage >= 0 {
				clear(dates[stage+1:])
				if dates[stage] == undated {
					dates[stage] = day
				}
			}
		}
		started := slices.Max(dates[firstDoing:done]) != undated
		for stage := done - 1; stage >= 0; stage-- {
			if dates[stage] == undated {
				dates[stage] = dates[stage+1]
			}
		}

		title := strings.Join(history, ", ")
		b.card(title)
		for stage, day := range dates {
			if day != undated {
				wantDates = append(wantDates, fmt.Sprint(title, " ", stages[stage], " ", day))
			}
		}
		if column == "Done" && !started {
			wantCycles = append(wantCycles, title+" - true")
		} else if column == "Done" {
			wantCycles = append(wantCycles, fmt.Sprint(title, " ", dates[done]-dates[firstDoing]+1, " false"))
		}
	}
	b.expect("stage_dates", "title, column_name, extract(day FROM entered_on)", "ORDER BY card_id, stage", wantDates...)
	b.expect("cycle_times", "title, cycle_days, never_started", "ORDER BY card_id", wantCycles...)
}
