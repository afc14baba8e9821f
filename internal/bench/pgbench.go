package main

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/localpg"
)

var pgbenchRate = regexp.MustCompile(`(?m)^tps = ([0-9.]+)`)

// notifyingScript is about what pgbench -N runs, with a notification that nobody hears.
const notifyingScript = `\set aid random(1, 100000 * :scale)
BEGIN;
UPDATE pgbench_accounts SET abalance = abalance + 1 WHERE aid = :aid;
SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
INSERT INTO pgbench_history (aid, delta, mtime) VALUES (:aid, 1, CURRENT_TIMESTAMP);
NOTIFY unheard;
END;`

// pgbench gives probes of the transactions a second that the cluster gives to small,
// independent writes with no server in between: as they are, and when each notifies.
func (env *environment) pgbench(ctx context.Context, clients int, period time.Duration) (plain, notifying probe, err error) {
	program, err := localpg.Program("pgbench")
	if err != nil {
		return nil, nil, err
	}
	scale := strconv.Itoa(env.size(10, 1))
	if _, err := output(command(ctx, env.url, program, "-i", "-q", "-s", scale)); err != nil {
		return nil, nil, err
	}
	rateOf := func(script string, args ...string) probe {
		return func() (float64, error) {
			cmd := command(ctx, env.url, program, append(args, "-M", "prepared", "-n", "-c", strconv.Itoa(clients),
				"-j", strconv.Itoa(min(clients, runtime.NumCPU())), "-T", strconv.Itoa(int(period.Seconds())))...)
			cmd.Stdin = strings.NewReader(script)
			printed, err := output(cmd)
			if err != nil {
				return 0, err
			}
			match := pgbenchRate.FindSubmatch(printed)
			if match == nil {
				return 0, fmt.Errorf("pgbench printed no rate:\n%s", printed)
			}
			return strconv.ParseFloat(string(match[1]), 64)
		}
	}
	return rateOf("", "-N"), rateOf(notifyingScript, "-s", scale, "-f", "-"), nil
}

// compareWithPgbench gives each trial's rate as a percentage of pgbench's.
func (env *environment) compareWithPgbench(pgbench probe, trials ...trial) ([]measure, error) {
	measures, err := env.compareRates(trial{name: "pgbench", probe: pgbench}, trials...)
	for i := range measures {
		measures[i].percent = true
	}
	return measures, err
}
