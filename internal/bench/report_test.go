package main

import (
	"slices"
	"strings"
	"testing"
)

func TestRowsJudgeTheirTargets(t *testing.T) {
	t.Parallel()
	for want, m := range map[string]measure{
		"2.00×|≤ 2.00×|met":            {value: 8, against: "x", reference: 4, target: atMost(2)},
		"2.25×|≤ 2.00×|MISSED":         {value: 9, against: "x", reference: 4, target: atMost(2)},
		"10.0%|≥ 10.0%|met":            {value: 10, against: "x", reference: 100, percent: true, target: atLeast(0.1)},
		"9.0%|≥ 10.0%|MISSED":          {value: 9, against: "x", reference: 100, percent: true, target: atLeast(0.1)},
		"5.0%|< 5.0% (stretch)|MISSED": {value: 5, against: "x", reference: 100, percent: true, target: stretch(under(0.05))},
		"NaN×|≤ 1.00×|MISSED":          {against: "x", target: atMost(1)},
		"|≤ 16 MiB|MISSED":             {value: 17, unit: "MiB", target: atMost(16)},
		"3.00×||reported":              {value: 3, against: "x", reference: 1},
	} {
		if got := strings.Join(strings.Split(m.row(), "\t")[3:], "|"); got != want {
			t.Errorf("ratio, target and result are %q, want %q", got, want)
		}
	}
}

func TestMediansInterleaveAndLeaveOutTheWarmUp(t *testing.T) {
	t.Parallel()
	samples := []float64{900, 900, 3, 10, 1, 30, 2, 20}
	next := func() (sample float64, _ error) {
		sample, samples = samples[0], samples[1:]
		return sample, nil
	}
	if got, err := medians(1, 3, next, next); err != nil || !slices.Equal(got, []float64{2, 20}) {
		t.Errorf("got %v and %v, want [2 20]", got, err)
	}
}
