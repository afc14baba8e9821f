package flow

import (
	"math/rand/v2"
	"slices"
)

const (
	trials = 10_000
	// minDays is the shortest history that gives a forecast, so that one busy day is not taken for the usual
	// throughput.
	minDays = 7
	// horizon is the most days that a trial looks ahead.
	horizon = 5 * 366
	// never is the outcome of a trial that did not finish within the horizon.
	never = horizon + 1
)

// confidences are the percentages at which a forecast is read.
var confidences = []int{50, 85, 95}

// A dailyThroughput is the number of cards finished on each past day, zeros included.
type dailyThroughput []int64

func (p dailyThroughput) total() (cards int64) {
	for _, finished := range p {
		cards += finished
	}
	return cards
}

func (p dailyThroughput) isEnough() bool { return len(p) >= minDays && p.total() >= minCards }

// simulate returns each Monte Carlo trial's outcome. A trial's random days depend only on its number and on stream, so
// answers repeat, more cards never take fewer days, and "when" agrees with "how many".
func (p dailyThroughput) simulate(stream int, trial func(nextDay func() int64) int64) []int64 {
	source := new(rand.PCG)
	random := rand.New(source) //nolint:gosec // it is meant to be predictable
	nextDay := func() int64 { return p[random.IntN(len(p))] }
	outcomes := make([]int64, trials)
	for i := range outcomes {
		source.Seed(uint64(i), uint64(stream))
		outcomes[i] = trial(nextDay)
	}
	return outcomes
}

// daysFor simulates how many days the cards take, counting from tomorrow.
func (p dailyThroughput) daysFor(cards int64, stream int) []int64 {
	return p.simulate(stream, func(nextDay func() int64) (days int64) {
		for left := cards; left > 0 && days < never; days++ {
			left -= nextDay()
		}
		return days
	})
}

func (p dailyThroughput) cardsIn(days int) []int64 {
	return p.simulate(0, func(nextDay func() int64) (cards int64) {
		for range days {
			cards += nextDay()
		}
		return cards
	})
}

// atMost returns the least outcome that this percentage of the trials did not exceed.
func atMost(sorted []int64, percent int) int64 { return sorted[len(sorted)*percent/100-1] }

// atLeast returns the greatest outcome that this percentage of the trials reached.
func atLeast(sorted []int64, percent int) int64 { return sorted[len(sorted)-len(sorted)*percent/100] }

func histogram[T any](sorted []int64, bar func(outcome int64, trials int) T) []T {
	bars := []T{}
	for len(sorted) > 0 {
		end, _ := slices.BinarySearch(sorted, sorted[0]+1)
		bars, sorted = append(bars, bar(sorted[0], end)), sorted[end:]
	}
	return bars
}
