package localpg

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// watcherScript is a shell script that runs its arguments beside a watcher that reads descriptor 3, a pipe
// whose other end only we hold. When we exit, even by kill -9, the read ends and
// the watcher interrupts its process group, which PostgreSQL takes as a fast,
// clean shutdown. The watcher is forked twice, since PostgreSQL takes the death
// of any child for a crash, and it does not keep descriptor 4, the alive lock.
const watcherScript = `( (trap '' HUP TERM; read -r _ <&3; kill -INT 0) 4>&- & ); exec "$@" 3<&-`

// runner runs PostgreSQL's programs in a folder that this process owns.
type runner struct {
	folder
	pg    installation
	alive *os.File
}

// process is a running program that cannot outlive us for long.
type process struct {
	os   *os.Process
	done chan struct{}
	err  error // set before done is closed
}

// runToEnd runs a program and waits for it to exit.
func (r runner) runToEnd(ctx context.Context, input, name string, args ...string) error {
	p, err := r.start(input, name, args...)
	if err != nil {
		return err
	}
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		_ = p.stop() // It fails because it was interrupted.
		return ctx.Err()
	}
}

func (r runner) start(input, name string, args ...string) (*process, error) {
	output, err := r.openFile(outputName, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return nil, err
	}
	defer release(output)
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer release(theirs)

	cmd := r.command("/bin/sh", append([]string{"-c", watcherScript, "laneway-watcher", r.pg.program(name)}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.ExtraFiles = []*os.File{theirs, r.alive}
	if err := cmd.Start(); err != nil {
		release(ours)
		return nil, fmt.Errorf("start %s: %w", name, err)
	}

	p := &process{os: cmd.Process, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		defer release(ours)
		if err := cmd.Wait(); err != nil {
			printed, _ := os.ReadFile(r.join(outputName)) // If it cannot be read, the exit status will do.
			p.err = fmt.Errorf("%s in %s: %w\n%s", name, r.path, err, strings.TrimSpace(string(printed)))
		}
	}()
	return p, nil
}

func (f folder) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = f.path
	// Our environment may hold secrets, or PG variables meant for another cluster.
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	// In a session of its own it misses the terminal's Ctrl-C, so the server can
	// finish its requests first.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: f.account.credential()}
	return cmd
}

func (p *process) stop() error {
	_ = p.os.Signal(os.Interrupt) // It may have exited already.
	<-p.done
	return p.err
}
