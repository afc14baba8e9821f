// Bench measures real Laneway processes over HTTP and sockets, each figure beside a
// reference from the same run. docs/performance.md has the methods.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// A scenario returns an error for a failed request or a wrong reply, never for a missed target.
type scenario struct {
	name string
	// Scenarios that name the same database share it, so as to seed a large board once.
	database string
	run      func(context.Context, *environment) ([]measure, error)
}

var scenarios = []scenario{
	{"moves", "moves", measureMoves},
	{"edits", "edits", measureEdits},
	{"refusals", "refusals", measureRefusals},
	{"parents", "parents", measureParentsElsewhere},
	{"webhook", "webhook", measureWebhook},
	{"boards", "boards", measureManyBoards},
	{"snapshot", "snapshot", measureBesideSnapshot},
	{"watchers", "watchers", measureWatchers},
	{"automation", "automation", measureAutomation},
	{"teams", "teams", measureTeams},
	{"opens", "opens", measureOpens},
	{"open", "large", measureOpen},
	{"filter", "large", measureFilter},
	{"browser", "large", measureBrowser},
	{"activity", "large", measureActivity},
	{"planning", "planning", measurePlanning},
	{"operations", "operations", measureOperations},
	{"batch", "batch", measureBatch},
	{"search", "search", measureSearch},
	{"tree", "tree", measureTree},
	{"merge", "merge", measureMerge},
	{"fanout", "fanout", measureFanout},
	{"analytics", "analytics", measureAnalytics},
	{"flow", "flow", measureFlow},
	{"memory", "memory", measureMemory},
	{"overload", "overload", measureOverload},
	{"import", "import", measureImport},
	{"files", "files", measureFiles},
	{"bystander", "bystander", measureBystander},
	{"largest", "largest", measureLargest},
}

type options struct {
	quick  bool
	binary string
}

func main() {
	log.SetFlags(0)
	if slices.Equal(os.Args[1:], []string{broadcasterCommand}) {
		log.Fatal(serveBroadcaster())
	}
	var opts options
	flag.BoolVar(&opts.quick, "quick", false, "small boards and short runs, to see that a scenario works")
	flag.StringVar(&opts.binary, "server", "bin/laneway", "the `program` to measure")
	flag.Usage = usage
	flag.Parse()

	chosen, err := choose(flag.Args())
	if err == nil {
		err = run(opts, chosen)
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func usage() {
	fmt.Fprint(os.Stderr, "Usage: bench [flags] [scenario ...]\nScenarios:")
	for _, s := range scenarios {
		fmt.Fprint(os.Stderr, " ", s.name)
	}
	fmt.Fprintln(os.Stderr)
	flag.PrintDefaults()
}

func choose(names []string) ([]scenario, error) {
	if len(names) == 0 {
		return scenarios, nil
	}
	var chosen []scenario
	for _, name := range names {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no scenario %q; -help lists them, and flags go first", name)
		}
		chosen = append(chosen, scenarios[i])
	}
	return chosen, nil
}

// run goes on past a scenario that fails, and prints whatever was measured.
func run(opts options, chosen []scenario) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c, err := startCluster(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.stop()) }()

	var sections []section
	var failures []error
	for _, s := range chosen {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		began := time.Now()
		measures, err := c.run(ctx, s)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
		sections = append(sections, section{s.name, measures})
		log.Printf("%s took %s", s.name, time.Since(began).Round(time.Second))
	}
	fmt.Printf("\n%s\n\n", c.conditions)
	return errors.Join(append(failures, printTable(os.Stdout, sections))...)
}
