package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/laneway/internal/testkit"
)

// The tests run the commands as processes, by starting the test binary again as laneway.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_LANEWAY") != "" {
		main()
		return
	}
	testkit.Main(m)
}

func laneway(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(append(os.Environ(), "RUN_AS_LANEWAY=1", "DATABASE_URL=", "LANEWAY_LISTEN=127.0.0.1:0"), env...)
	return cmd
}

// run returns what the command printed, and whether it succeeded.
func run(t *testing.T, env []string, stdin string, args ...string) (string, bool) {
	t.Helper()
	cmd := laneway(t, env, args...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err == nil
}

// serve returns the server's URL, the rest of its output, and a function that stops it.
func serve(t *testing.T, env []string) (url string, output *bufio.Scanner, stop func()) {
	t.Helper()
	cmd := laneway(t, env, "serve")
	cmd.Stderr = t.Output()
	return start(t, cmd)
}

func start(t *testing.T, cmd *exec.Cmd) (url string, output *bufio.Scanner, stop func()) {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, cmd.Start())

	output = bufio.NewScanner(stdout)
	output.Scan()
	url, ready := strings.CutPrefix(output.Text(), "Laneway is ready at ")
	if !ready {
		t.Fatalf("printed %q and ended with %v", output.Text(), cmd.Wait())
	}
	return url, output, func() {
		testkit.Check(t, cmd.Process.Signal(syscall.SIGTERM))
		testkit.Check(t, cmd.Wait())
	}
}

func signIn(t *testing.T, url, password string) int {
	t.Helper()
	body, err := json.Marshal(map[string]string{"email": "admin@example.com", "password": password})
	testkit.Check(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/api/v1/auth/login", strings.NewReader(string(body)))
	testkit.Check(t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	testkit.Check(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestEmbeddedServerAndTheCommandsBesideIt(t *testing.T) {
	t.Parallel()
	env := []string{"LANEWAY_DATA_DIR=" + t.TempDir()}
	url, output, stop := serve(t, env)
	output.Scan()
	testkit.Equal(t, "prints the set-up link", strings.HasPrefix(output.Text(), "Create the first account at "+url+"/join#invitation="), true)

	addAdmin := []string{"user", "add", "--email", "admin@example.com", "--name", "Admin", "--password-stdin", "--admin"}
	printed, _ := run(t, env, "first password\n", addAdmin...)
	testkit.Equal(t, "user add", printed, "Created user 1, admin@example.com.")
	printed, _ = run(t, env, "first password\n", addAdmin...)
	testkit.Equal(t, "user add, again", printed, "laneway: error: There is already an account with this email address.")
	testkit.Equal(t, "signing in", signIn(t, url, "first password"), http.StatusOK)

	_, started := run(t, env, "", "serve")
	testkit.Equal(t, "a second server on the folder started", started, false)
	databaseURL, _ := run(t, env, "", "database-url")
	second, _, stopSecond := serve(t, []string{"DATABASE_URL=" + databaseURL})
	testkit.Equal(t, "signing in on a second instance", signIn(t, second, "first password"), http.StatusOK)
	stopSecond()
	stop()

	_, reset := run(t, env, "second password\r\n", "user", "reset-password", "--email", "ADMIN@example.com", "--password-stdin")
	testkit.Equal(t, "reset with no server running", reset, true)
	url, _, stop = serve(t, env)
	defer stop()
	testkit.Equal(t, "old and new password", []int{signIn(t, url, "first password"), signIn(t, url, "second password")},
		[]int{http.StatusUnauthorized, http.StatusOK})

	databaseURL, _ = run(t, env, "", "database-url")
	sql := testkit.Connect(t, databaseURL)
	sql.Exec("INSERT INTO second_factors VALUES (1, '', 0, now(), '{}')")
	testkit.Equal(t, "signing in without a code", signIn(t, url, "second password"), http.StatusForbidden)
	run(t, env, "", "user", "reset-codes", "--email", "admin@example.com")
	testkit.Equal(t, "the audit log", testkit.Column[string](testkit.Connect(t, databaseURL), "SELECT concat_ws(' ', source, subject, action) FROM audit_log ORDER BY id"),
		[]string{"command account added", "command account changed", "database second_factor added", "command second_factor removed"})
	testkit.Equal(t, "signing in after reset-codes", signIn(t, url, "second password"), http.StatusOK)

	const paused = "SELECT paused FROM credentials"
	run(t, env, "", "user", "require-codes")
	testkit.Equal(t, "that session waits for codes", testkit.Column[bool](sql, paused), []bool{true})
	run(t, env, "", "user", "require-codes", "--off")
	testkit.Equal(t, "it waits after --off", testkit.Column[bool](sql, paused), []bool{false})
}

func TestCommandsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	newer := testkit.Database(t)
	testkit.Connect(t, newer).Exec("UPDATE schema_migrations SET version = 9999")
	env := []string{"DATABASE_URL=" + testkit.Database(t)}

	for want, args := range map[string][]string{
		"newer than this program": {"serve", "--database-url", newer},
		"must look like":          {"serve", "--public-url", "example.com"},
		"cannot be negative":      {"serve", "--http-rate=-1"},
		"need --oidc-issuer":      {"serve", "--oidc-only"},
		"needs --oidc-client-id":  {"serve", "--oidc-issuer", "http://127.0.0.1:1"},
		"takes whole domains":     {"serve", "--oidc-issuer", "http://127.0.0.1:1", "--oidc-client-id", "a", "--oidc-domains", "*.example.com"},
		"need each other":         {"serve", "--smtp-url", "smtp://me:hunter2@127.0.0.1:1"},
		"percent-encoded":         {"serve", "--smtp-url", "smtp://me:hunter2%@127.0.0.1:1", "--mail-from", "a@example.com"},
		"--mail-from must":        {"serve", "--smtp-url", "smtp://me:hunter2@127.0.0.1:1", "--mail-from", "Boards"},
		"read the database URL":   {"migrate", "--database-url", "postgres://user:hunter2@localhost:port"},
		"A password must have":    {"user", "add", "--email", "a@example.com", "--name", "A", "--password-stdin"},
	} {
		if printed, succeeded := run(t, env, "short", args...); succeeded || !strings.Contains(printed, want) || strings.Contains(printed, "hunter2") {
			t.Errorf("%v printed %q, want a failure with %q", args, printed, want)
		}
	}
}
