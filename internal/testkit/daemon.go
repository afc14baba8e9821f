package testkit

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// Log collects what a process or a logger writes.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *Log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(text)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// startPatience allows for a program that first builds its database.
const startPatience = 3 * time.Minute

// Daemon is another project's server, listening on loopback until the test ends.
type Daemon struct {
	*os.Process

	Port int
}

// StartDaemon returns once the program has printed ready. A port that the kernel gave us
// may be taken before the program binds it, so a program that ends early gets another.
func StartDaemon(t testing.TB, name, ready string, args func(port int) []string, adjustments ...func(*exec.Cmd)) Daemon {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/" + name) // which ordinary users' paths leave out
	}
	if err != nil {
		t.Fatalf("%s is not installed; run: make need-%[1]s", name)
	}
	for range 3 {
		port, log, ended := freePort(t), new(Log), make(chan struct{})
		cmd := exec.Command(program, args(port)...)
		cmd.Stderr, cmd.WaitDelay = io.MultiWriter(log, t.Output()), time.Second
		for _, adjust := range adjustments {
			adjust(cmd)
		}
		Check(t, cmd.Start())
		go func() {
			defer close(ended)
			_ = cmd.Wait() // its log says more
		}()
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			<-ended
		})

		isReady := func() bool { return strings.Contains(log.String(), ready) }
		Within(t, startPatience, name+" is ready, or has ended", func() bool {
			select {
			case <-ended:
				return true
			default:
				return isReady()
			}
		})
		if isReady() {
			return Daemon{Process: cmd.Process, Port: port}
		}
	}
	t.Fatal(name, "does not start")
	return Daemon{}
}

func freePort(t testing.TB) int {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
