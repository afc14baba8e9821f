package main

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"example.com/laneway/internal/localpg"
)

var pgbenchRate = regexp.MustCompile(`(?m)^tps = ([0-9.]+)`)

// pgbench is a probe of the transactions a second that the cluster gives to small,
// independent writes with no server in between.
func (l *lab) pgbench(ctx context.Context, clients int, period time.Duration) (probe, error) {
	program, err := localpg.Program("pgbench")
	if err != nil {
		return nil, err
	}
	if _, err := output(command(ctx, l.url, program, "-i", "-q", "-s", strconv.Itoa(l.size(10, 1)))); err != nil {
		return nil, err
	}
	return func() (float64, error) {
		printed, err := output(command(ctx, l.url, program, "-N", "-M", "prepared", "-n", "-c", strconv.Itoa(clients),
			"-j", strconv.Itoa(min(clients, runtime.NumCPU())), "-T", strconv.Itoa(int(period.Seconds()))))
		if err != nil {
			return 0, err
		}
		match := pgbenchRate.FindSubmatch(printed)
		if match == nil {
			return 0, fmt.Errorf("pgbench printed no rate:\n%s", printed)
		}
		return strconv.ParseFloat(string(match[1]), 64)
	}, nil
}
