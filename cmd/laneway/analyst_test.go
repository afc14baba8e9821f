package main

import (
	"errors"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/testkit"
)

const (
	wrongPassword = "28P01"
	turnedAway    = "28000"
)

// tryLogin returns "in" for a login that can read the views, or else the SQLSTATE of its refusal.
func tryLogin(t *testing.T, address url.URL, user *url.Userinfo) string {
	t.Helper()
	address.User = user
	conn, err := pgx.Connect(t.Context(), address.String())
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	testkit.Check(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "TABLE analytics.cycle_time_summary")
	testkit.Check(t, err)
	return "in"
}

func printedURL(t *testing.T, env []string, args ...string) url.URL {
	t.Helper()
	printed, succeeded := run(t, env, "", args...)
	address, err := url.Parse(printed[strings.LastIndex(printed, "\n")+1:])
	if err != nil || !succeeded {
		t.Fatalf("%v printed %q", args, printed)
	}
	return *address
}

func TestAnalystsOfTheEmbeddedDatabase(t *testing.T) {
	t.Parallel()
	env := []string{"LANEWAY_DATA_DIR=" + t.TempDir()}
	run(t, env, testkit.Password, "user", "add", "--email", "lead@example.com", "--name", "Lead", "--password-stdin")
	local := printedURL(t, env, "analyst", "add", "local", "--as", "Lead@example.com")
	posingAs := func(login string) *url.Userinfo {
		password, _ := local.User.Password()
		return url.UserPassword(login, password)
	}

	_, _, stop := serve(t, env)
	testkit.Equal(t, "through the socket: itself, as the owner, and as the superuser",
		[]string{tryLogin(t, local, local.User), tryLogin(t, local, posingAs("laneway")), tryLogin(t, local, url.User("postgres"))},
		[]string{"in", wrongPassword, wrongPassword})
	stop()

	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	testkit.Check(t, free.Close())
	_, _, stop = serve(t, append(env, "LANEWAY_ANALYST_LISTEN="+free.Addr().String()))
	defer stop()
	remote, owner := printedURL(t, env, "analyst", "add", "remote", "--as", "lead@example.com"), printedURL(t, env, "database-url")
	testkit.Equal(t, "address", remote.Host, free.Addr().String())
	testkit.Equal(t, "over TCP: itself, the earlier login, a wrong password, and the owner with the right one",
		[]string{tryLogin(t, remote, remote.User), tryLogin(t, remote, local.User), tryLogin(t, remote, posingAs("remote")), tryLogin(t, remote, owner.User)},
		[]string{"in", "in", wrongPassword, turnedAway})

	analyst := testkit.Connect(t, remote.String())
	testkit.Equal(t, "the ways in which it can take an advisory lock", testkit.Column[string](analyst,
		"SELECT proname::text FROM pg_proc WHERE proname ~ 'advisory.*_lock' AND has_function_privilege(oid, 'EXECUTE')"), nil)
	analyst.Pool.Close()

	printed, _ := run(t, env, "", "analyst", "remove", "remote")
	testkit.Equal(t, "remove", printed, "Removed remote.")
	testkit.Equal(t, "once removed", tryLogin(t, remote, remote.User), wrongPassword)
	printed, _ = run(t, env, "", "analyst", "list")
	testkit.Equal(t, "list", strings.Fields(printed), strings.Fields("LOGIN AS BOARDS STATE local lead@example.com 0 active"))
}
