package faults

import (
	"bufio"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// An instance is a server process between two proxies, which outlast it.
type instance struct {
	name        string
	front, back *proxy // to its clients, and to PostgreSQL

	run     *run
	program string
	address atomic.Value // a string
	kill    func()       // returns once the process is gone
}

var programFolder string

func TestMain(m *testing.M) {
	var err error
	if programFolder, err = os.MkdirTemp("", "laneway-program-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(programFolder)
	m.Run()
}

// build makes one server for all the tests.
var build = sync.OnceValues(func() (string, error) {
	program := filepath.Join(programFolder, "laneway")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", program, "example.com/laneway/cmd/laneway").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build the server: %w\n%s", err, output)
	}
	return program, nil
})

func (r *run) newInstance(program, name string) *instance {
	i := &instance{name: name, run: r, program: program, back: newProxy(r.t, r.db.dial)}
	i.front = newProxy(r.t, i.dial)
	i.start()
	return i
}

// dial refuses while the process is down, since another program may have been given its port.
func (i *instance) dial() (net.Conn, error) {
	address, _ := i.address.Load().(string)
	if address == "" {
		return nil, net.ErrClosed
	}
	return net.Dial("tcp", address)
}

func (i *instance) url(path string) string { return "http://" + i.front.address + api.Prefix + path }

// alarming matches the lines that no fault outside an instance excuses.
var alarming = regexp.MustCompile(`level=ERROR|panic|^fatal error|DATA RACE`)

func (i *instance) start() {
	t, journal := i.run.t, &i.run.journal
	cmd := exec.Command(i.program, "serve", "--listen", "127.0.0.1:0", "--http-rate", "0")
	cmd.Env = []string{"DATABASE_URL=" + i.run.db.urlThrough(i.back, i.name)}
	output, err := cmd.StdoutPipe()
	testkit.Check(t, err)
	cmd.Stderr = cmd.Stdout
	testkit.Check(t, cmd.Start())

	var killed atomic.Bool
	ready, gone := make(chan string, 1), make(chan struct{})
	i.kill = func() {
		killed.Store(true)
		i.address.Store("")
		_ = cmd.Process.Kill() // it may have ended already
		<-gone
	}
	t.Cleanup(i.kill)
	go func() {
		defer close(gone)
		var line string
		for lines := bufio.NewScanner(output); lines.Scan(); {
			line = lines.Text()
			if address, ok := strings.CutPrefix(line, "Laneway is ready at http://"); ok {
				ready <- address
			} else if alarming.MatchString(line) {
				journal.complain("%s logged: %s", i.name, line)
			}
		}
		if err := cmd.Wait(); !killed.Load() {
			journal.complain("%s ended by itself, with %v, after: %s", i.name, err, line)
		}
	}()

	select {
	case address := <-ready:
		i.address.Store(address)
	case <-gone:
		t.Fatal(journal.findings())
	}
	i.run.await(i.name+" answers", func() bool { return i.run.owner.send(i, request{route: "GET /boards"}).outcome == done })
}

// next is another instance.
func (i *instance) next() *instance {
	all := i.run.instances
	return all[(slices.Index(all, i)+1)%len(all)]
}
