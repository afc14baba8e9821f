package localpg

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOrdinaryUserOwnsItsCluster(t *testing.T) {
	needRoot(t)
	t.Parallel()
	user, err := lookUpAccount("nobody")
	must(t, err)
	home := t.TempDir()
	must(t, user.allowTraversal(home))
	must(t, os.Chown(home, user.uid, user.gid))
	// The test binary lies where only root can reach it.
	self, err := os.Executable()
	must(t, err)
	binary, err := os.ReadFile(self)
	must(t, err)
	copied := filepath.Join(home, "owner")
	must(t, os.WriteFile(copied, binary, 0o755))

	dir := filepath.Join(home, "data")
	asUser := func(cmd *exec.Cmd) {
		cmd.Path, cmd.Dir = copied, home
		cmd.SysProcAttr.Credential = user.credential()
	}
	o := startOwner(t, dir, asUser)
	o.url(t)
	must(t, o.Process.Kill())
	wantError(t, o.Wait(), "killed")

	// A command run through sudo must not lock the user out afterwards.
	command, err := Join(t.Context(), dir)
	must(t, err)
	psql(t, command.URL(), "CREATE TABLE kept ()")
	must(t, command.Stop())
	psql(t, startOwner(t, dir, asUser).url(t), "TABLE kept")
}

func TestRootOpensOnlyWhatIsItsToOpen(t *testing.T) {
	needRoot(t)
	top := t.TempDir()
	private := filepath.Join(top, "private")
	dir := filepath.Join(private, "data")
	must(t, os.MkdirAll(dir, 0o700))

	refused := func() {
		t.Helper()
		_, err := Start(t.Context(), dir)
		wantError(t, err, "cannot enter "+private+": choose a --data-dir elsewhere")
		if a, b := modeOf(t, private), modeOf(t, dir); a != 0o700 || b != 0o700 {
			t.Errorf("a refusal changed the modes to %o and %o", a, b)
		}
	}
	t.Setenv("HOME", private)
	refused()

	t.Setenv("HOME", "/root")
	t.Setenv("TMPDIR", filepath.Join(top, "elsewhere"))
	must(t, os.WriteFile(filepath.Join(private, "secret"), nil, 0o600))
	refused()

	t.Setenv("TMPDIR", top)
	_, err := openFolder(dir)
	must(t, err)
	if got := modeOf(t, private); got != 0o710 {
		t.Errorf("the temporary folder has mode %o, want 710", got)
	}
}

func TestLinkInPlaceOfThePrivateFolderIsRefused(t *testing.T) {
	t.Parallel()
	dir, target := t.TempDir(), t.TempDir()
	before := modeOf(t, target)
	must(t, os.Symlink(target, filepath.Join(dir, folderName)))
	if _, err := openFolder(dir); err == nil || modeOf(t, target) != before {
		t.Errorf("followed the link: error %v, mode %o", err, modeOf(t, target))
	}
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("HOME", "/home/owner")
	for xdg, want := range map[string]string{
		"":         "/home/owner/.local/share/laneway",
		"relative": "/home/owner/.local/share/laneway",
		"/data":    "/data/laneway",
	} {
		t.Setenv("XDG_DATA_HOME", xdg)
		if isRoot() {
			want = "/var/lib/laneway"
		}
		if got, err := DefaultDir(); got != want {
			t.Errorf("with XDG_DATA_HOME=%q, got %q, %v; want %q", xdg, got, err, want)
		}
	}
}

func needRoot(t *testing.T) {
	t.Helper()
	if !isRoot() {
		t.Skip("only root changes accounts")
	}
}
