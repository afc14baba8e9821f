package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// browserTask is what internal/web/bench/board.bench.ts is given.
type browserTask struct {
	URL        string `json:"url"`
	Session    string `json:"session"`
	Token      string `json:"token"`
	SmallBoard int64  `json:"smallBoard"`
	LargeBoard int64  `json:"largeBoard"`
	Rounds     int    `json:"rounds"`
	Depth      int    `json:"depth"`
	Output     string `json:"output"`
}

// browserSamples is what it writes to the task's Output.
type browserSamples struct {
	SmallOpenMs []float64            `json:"smallOpenMs"`
	LargeOpenMs []float64            `json:"largeOpenMs"`
	Elements    float64              `json:"elements"`
	Requests    map[string]float64   `json:"requests"`
	ScriptBytes float64              `json:"scriptBytes"`
	SmallDelays map[string][]float64 `json:"smallDelays"`
	LargeDelays map[string][]float64 `json:"largeDelays"`
}

// inputs are timed to the paint that answers them. Their bounds are in milliseconds, with the processor slowed four times.
var inputs = []struct {
	key, name  string
	percentile float64
	bound      float64
}{
	{"lift", "lifting a card", 50, 100},
	{"carry", "carrying it, p95", 95, 50},
	{"drop", "dropping it", 50, 200},
	{"open", "opening a card", 50, 400},
	{"close", "closing it", 50, 200},
	{"key", "a key in the filter, p95", 95, 100},
	{"results", "clearing the filter, to its cards", 50, 1000},
}

func delayMeasures(cards int, delays map[string][]float64) (measures []measure) {
	for _, input := range inputs {
		measures = append(measures, measure{
			name: sprintf("%s, %d cards, CPU ÷ 4", input.name, cards), value: percentile(delays[input.key], input.percentile),
			unit: "ms", target: atMost(input.bound),
		})
	}
	return measures
}

func measureBrowser(ctx context.Context, env *environment) ([]measure, error) {
	large, err := env.largeBoard(ctx)
	if err != nil {
		return nil, err
	}
	boards, err := env.seedBoards(ctx, 100)
	if err != nil {
		return nil, err
	}
	small, owner := boards[0], env.team[0]
	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}

	task := browserTask{
		URL: "http://" + instance.address, Session: rand.Text(), Token: owner.token,
		SmallBoard: small.id, LargeBoard: large.id, Rounds: env.size(15, 3), Depth: env.size(5_000, 500),
	}
	if _, err := env.db.Exec(ctx, `
		INSERT INTO credentials (user_id, secret_hash, expires_at) VALUES ($1, sha256($2), now() + interval '1 day')`,
		owner.id, []byte(task.Session)); err != nil {
		return nil, err
	}
	got, err := runBrowser(ctx, task)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]measure{
		{
			name: sprintf("first cards on screen, %d cards", len(large.cards)), value: percentile(got.LargeOpenMs, 50), unit: "ms",
			against: sprintf("%d cards", len(small.cards)), reference: percentile(got.SmallOpenMs, 50), target: atMost(1.5),
		},
		{name: sprintf("page, scrolling through %d cards", task.Depth), value: got.Elements, unit: "elements", target: under(3_000)},
		{name: "a remote move, unfiltered", value: got.Requests["unfiltered"], unit: "requests", target: atMost(0)},
		{name: "a remote move, filtered", value: got.Requests["filtered"], unit: "requests", target: atMost(1)},
		{name: "a remote move, swimlanes", value: got.Requests["swimlanes"], unit: "requests", target: atMost(1)},
		{name: "first screen's compressed script", value: got.ScriptBytes / 1000, unit: "kB", target: atMost(250)},
	}, delayMeasures(len(small.cards), got.SmallDelays), delayMeasures(len(large.cards), got.LargeDelays)), nil
}

func runBrowser(ctx context.Context, task browserTask) (samples browserSamples, err error) {
	folder, err := os.MkdirTemp("", "laneway-bench-browser-")
	if err != nil {
		return samples, err
	}
	defer os.RemoveAll(folder)
	task.Output = filepath.Join(folder, "samples.json")
	encoded, err := json.Marshal(task)
	if err != nil {
		return samples, err
	}

	cmd := exec.CommandContext(ctx, "npm", "run", "bench")
	cmd.Dir = "internal/web"
	cmd.Env = append(os.Environ(), "LANEWAY_BENCH_TASK="+string(encoded))
	// Playwright closes its browser on an interrupt.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if _, err := output(cmd); err != nil {
		return samples, err
	}
	written, err := os.ReadFile(task.Output)
	if err == nil {
		err = json.Unmarshal(written, &samples)
	}
	return samples, err
}
