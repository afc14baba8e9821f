package localpg

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const ownerVariable = "LOCALPG_TEST_OWNER_DIR"

// TestMain lets the test binary stand in for a server that can be killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(ownerVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := own(dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// own prints the cluster's URL, and keeps the cluster until its input ends.
func own(dir string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cluster, err := Start(context.Background(), dir)
	if err != nil {
		return err
	}
	fmt.Println(cluster.URL())
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		return err
	}
	return cluster.Stop()
}

func TestKillingTheOwnerStopsPostgreSQLCleanly(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	o := startOwner(t, dir, nil)
	o.url(t)
	must(t, o.Process.Kill())

	f := awaitNoPostgreSQL(t, dir)
	controldata, err := Program("pg_controldata")
	must(t, err)
	output, err := f.command(controldata, f.join(clusterName)).Output()
	must(t, err)
	if !strings.Contains(string(output), " shut down\n") {
		t.Errorf("the cluster was not shut down cleanly:\n%s", output)
	}
}

func TestRestartStraightAfterAKill(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for round := range 3 {
		o := startOwner(t, dir, nil)
		psql(t, o.url(t), fmt.Sprintf("CREATE TABLE round%d ()", round))
		must(t, o.Process.Kill())
	}
	psql(t, start(t, dir).URL(), "SELECT FROM round0, round1, round2")
}

func TestRestartAfterAKillWhileCreating(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	o := startOwner(t, dir, nil)
	draft := filepath.Join(dir, folderName, draftName, "PG_VERSION")
	for ctx := patient(t); ; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(draft); err == nil {
			break
		}
		must(t, ctx.Err())
	}
	must(t, o.Process.Kill())

	psql(t, start(t, dir).URL(), "SELECT")
}

func TestPostgreSQLLeftWithoutAWatcherIsStopped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	orphan := start(t, dir)
	// To the next server this looks as if the owner had gone and left it running.
	must(t, os.Remove(filepath.Join(dir, folderName, ownerLock)))

	url := start(t, dir).URL()
	<-orphan.Done()
	psql(t, url, "SELECT")
}

func TestCtrlCLeavesPostgreSQLToItsOwner(t *testing.T) {
	t.Parallel()
	o := startOwner(t, t.TempDir(), nil)
	url := o.url(t)
	must(t, syscall.Kill(-o.Process.Pid, syscall.SIGINT))
	psql(t, url, "SELECT")
}

func TestCrashIsReportedAndRecovered(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cluster, err := Start(t.Context(), dir)
	must(t, err)
	psql(t, cluster.URL(), "CREATE TABLE kept ()")
	pid, err := strconv.Atoi(readStatus(filepath.Join(dir, folderName, clusterName)).pid)
	must(t, err)

	must(t, syscall.Kill(pid, syscall.SIGKILL))
	<-cluster.Done()
	wantError(t, cluster.Stop(), "killed")
	_, err = RunningURL(dir)
	wantError(t, err, "no database is running")
	psql(t, start(t, dir).URL(), "TABLE kept")
}

// owner is another process that runs a cluster, in a process group of its own,
// as a shell would start it.
type owner struct {
	*exec.Cmd
	output *bufio.Reader
}

func startOwner(t *testing.T, dir string, adjust func(*exec.Cmd)) owner {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), ownerVariable+"="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Stderr = os.Stderr
	if adjust != nil {
		adjust(cmd)
	}
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait() // Most tests have killed it.
	})
	return owner{Cmd: cmd, output: bufio.NewReader(output)}
}

// url waits until the owner's cluster is up.
func (o owner) url(t *testing.T) string {
	t.Helper()
	line, err := o.output.ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line)
}

func awaitNoPostgreSQL(t *testing.T, dir string) folder {
	t.Helper()
	f, err := openFolder(dir)
	must(t, err)
	alive, err := f.lock(patient(t), aliveLock)
	must(t, err)
	release(alive)
	return f
}

// patient bounds a wait that only a broken build would reach the end of.
func patient(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}
