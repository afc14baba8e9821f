// Command withcluster runs a command, such as go test, with one PostgreSQL for all the packages' tests.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"example.com/laneway/internal/testkit"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: withcluster COMMAND [ARGUMENT...]")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(program string, args []string) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	url, stop, err := testkit.StartCluster(ctx)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), testkit.ClusterVariable+"="+url)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return errors.Join(command.Run(), stop())
}
