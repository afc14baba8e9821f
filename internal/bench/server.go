package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

// A server is a process that listens on loopback.
type server struct {
	address string
	pid     int
}

// serve starts an instance of Laneway on the environment's database.
func (env *environment) serve(ctx context.Context) (server, error) { return env.serveOn(ctx, env.url) }

func (env *environment) serveOn(ctx context.Context, databaseURL string) (server, error) {
	return env.start(ctx, databaseURL, env.binary, "serve", "--listen", "127.0.0.1:0", "--http-rate", "0", "--allow-outbound", "127.0.0.1/32")
}

// start waits for the program's first line of output, which ends with its URL.
func (env *environment) start(ctx context.Context, databaseURL, program string, args ...string) (server, error) {
	ctx, stop := context.WithCancel(ctx)
	env.atCleanUp(stop)
	cmd := command(ctx, databaseURL, program, args...)
	cmd.Stderr = withoutRoutineLines{os.Stderr}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return server{}, err
	}
	env.atCleanUp(func() {
		stop()
		_ = cmd.Wait() // reports only that it was told to stop
	})

	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, address, ready := strings.Cut(strings.TrimSpace(line), "http://")
	if !ready {
		return server{}, fmt.Errorf("%s did not start; it printed %q", program, line)
	}
	return server{address: address, pid: cmd.Process.Pid}, nil
}

// withoutRoutineLines passes on a server's warnings and errors.
type withoutRoutineLines struct{ to *os.File }

func (w withoutRoutineLines) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		if !strings.Contains(line, " level=INFO ") {
			fmt.Fprint(w.to, line)
		}
	}
	return len(text), nil
}
