package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// GiteaPatience is for what Gitea does in its queues, where it starts itself and Git several times.
const GiteaPatience = 3 * time.Minute

// Its lists have pages of three, so that a few issues fill several.
const giteaSettings = `
WORK_PATH = %[1]s
RUN_USER = %[2]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[3]d
ROOT_URL = http://127.0.0.1:%[3]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 3
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 120
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
logger.router.MODE =
[log.console]
STDERR = true
`

// Gitea is a real one, with one user, who is its admin.
type Gitea struct {
	URL        string
	AdminToken string
	Token      string // with only the scopes that the manual asks for
}

func StartGitea(t testing.TB, admin string) Gitea {
	t.Helper()
	home, err := os.MkdirTemp("", "gitea") //nolint:usetesting // another user could not enter t.TempDir
	Check(t, err)
	t.Cleanup(func() {
		Eventually(t, "the programs that Gitea started have stopped writing", func() bool { return os.RemoveAll(home) == nil })
	})
	account, adjust := giteaAccount(t, home)

	settings := filepath.Join(home, "app.ini")
	daemon := StartDaemon(t, "gitea", "Starting new Web server", func(port int) []string {
		Check(t, os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, home, account.Username, port), 0o600))
		Check(t, os.Chown(settings, numericID(t, account.Uid), -1))
		return []string{"--config", settings, "web"}
	}, adjust)

	tokenFrom := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "gitea", append([]string{"--config", settings, "admin", "user"}, args...)...)
		adjust(cmd)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("gitea made no token: %v\n%s", err, output)
		}
		return string(regexp.MustCompile(`\b[0-9a-f]{40}\b`).Find(output))
	}
	return Gitea{
		URL: fmt.Sprint("http://127.0.0.1:", daemon.Port),
		AdminToken: tokenFrom("create", "--admin", "--username", admin, "--email", admin+"@example.com",
			"--random-password", "--must-change-password=false", "--access-token"),
		Token: tokenFrom("generate-access-token", "--username", admin, "--token-name", "laneway", "--scopes", "read:repository,write:issue"),
	}
}

// giteaAccount chooses whom Gitea runs as, which must not be root, and returns what makes a command do so.
func giteaAccount(t testing.TB, home string) (*user.User, func(*exec.Cmd)) {
	account, err := user.Current()
	Check(t, err)
	program, err := exec.LookPath("gitea")
	if err != nil {
		t.Fatal("gitea is not installed; run: make need-gitea")
	}
	var as *syscall.Credential
	if os.Geteuid() == 0 {
		account, err = user.Lookup("nobody")
		Check(t, err)
		as = &syscall.Credential{Uid: uint32(numericID(t, account.Uid)), Gid: uint32(numericID(t, account.Gid))}
		Check(t, os.Chown(home, numericID(t, account.Uid), -1))
		// The program may be in a folder that only root can enter.
		Check(t, exec.CommandContext(t.Context(), "install", "-m", "755", program, home).Run())
		program = filepath.Join(home, "gitea")
	}
	return account, func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args[0], cmd.Dir, cmd.SysProcAttr = program, program, home, &syscall.SysProcAttr{Credential: as}
		cmd.Env = []string{"HOME=" + home, "USER=" + account.Username, "PATH=" + os.Getenv("PATH")}
	}
}

func numericID(t testing.TB, id string) int {
	n, err := strconv.Atoi(id)
	Check(t, err)
	return n
}
