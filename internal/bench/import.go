package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"time"
)

func measureImport(ctx context.Context, env *environment) ([]measure, error) {
	small, large := env.size(10_000, 1000), env.size(100_000, 10_000)
	other, err := env.seedBoard(ctx, 100)
	if err != nil {
		return nil, err
	}
	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}
	mover, err := env.connect(ctx, instance, env.team[0])
	if err != nil {
		return nil, err
	}
	move := moveBackAndForth(mover, other, &other.cards[0])

	var seconds [2]float64
	var moves []float64
	for i, cards := range []int{small, large} {
		file := stageDates(cards, 4, 20)
		finished, began := make(chan error, 1), time.Now()
		go func() { finished <- env.importFile(ctx, instance, file, cards, 4) }()
		if moves, err = repeatUntil(finished, move); err != nil {
			return nil, err
		}
		seconds[i] = time.Since(began).Seconds()
	}
	measures := []measure{
		{name: sprintf("importing %d cards", large), value: seconds[1], unit: "s", against: sprintf("%d cards", small), reference: seconds[0], target: atMost(12)},
		{name: "median move on another board meanwhile", value: percentile(moves, 50), unit: "ms"},
		{name: sprintf("slowest of those %d moves", len(moves)), value: percentile(moves, 100), unit: "ms"},
	}
	if runtime.GOOS != "linux" {
		return measures, nil
	}
	peak, err := instance.memory("VmHWM")
	return append(measures, measure{name: "server's peak memory", value: peak * 1024 / 1e6, unit: "MB", target: under(500)}), err
}

// repeatUntil runs the probe up to twenty times a second, until the other work has finished.
func repeatUntil(finished <-chan error, run probe) (samples []float64, err error) {
	for {
		sample, err := run()
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
		select {
		case err := <-finished:
			return samples, err
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// importFile does without client, whose time limit suits small requests.
func (env *environment) importFile(ctx context.Context, to server, file []byte, cards, stages int) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+to.address+"/api/v1/imports", bytes.NewReader(file))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+env.team[0].token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var report struct {
		Cards  int    `json:"cards"`
		Moves  int    `json:"moves"`
		Detail string `json:"detail"`
	}
	if err := json.NewDecoder(response.Body).Decode(&report); err != nil || report.Cards != cards || report.Moves != (stages-1)*cards {
		return errors.Join(err, fmt.Errorf("importing %d cards answered %s, %+v", cards, response.Status, report))
	}
	return nil
}

// stageDates makes a file of finished cards, each with a description of so many words, a label and a visit to each stage.
// Nine in ten have a parent.
func stageDates(cards, stages, length int) []byte {
	random := rand.New(rand.NewPCG(7, 7))
	vocabulary := make([]string, 5000)
	for i := range vocabulary {
		for range 3 + random.IntN(6) {
			vocabulary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	words := func(count int) (text string) {
		for range count {
			text += vocabulary[random.IntN(len(vocabulary))] + " "
		}
		return text
	}

	between := []string{"Doing", "Review", "Testing"}[:stages-2]
	file := []byte("ID,Name,Backlog," + strings.Join(between, ",") + ",Done,Description,Labels,Parent\n")
	for i := range cards {
		file = fmt.Appendf(file, "ABC-%d,%s", i+1, words(5))
		day := time.Now().AddDate(0, 0, -50-random.IntN(1000))
		for range stages {
			day = day.AddDate(0, 0, random.IntN(10))
			file = fmt.Append(file, ",", day.Format(time.DateOnly))
		}
		if file = fmt.Appendf(file, ",%s,%s,", words(length), vocabulary[i%20]); i%10 != 0 {
			file = fmt.Append(file, "ABC-", i-i%10+1)
		}
		file = append(file, '\n')
	}
	return file
}
