package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// account is a user of the operating system.
type account struct{ uid, gid int }

func isRoot() bool { return os.Geteuid() == 0 }

func ownerOf(info fs.FileInfo) account {
	stat := info.Sys().(*syscall.Stat_t)
	return account{uid: int(stat.Uid), gid: int(stat.Gid)}
}

// accountFor chooses who PostgreSQL runs as. It refuses to run as root, so root
// hands over to the first ordinary owner of one of the paths, or else to a
// system account.
func accountFor(paths ...string) (account, error) {
	if !isRoot() {
		return account{uid: os.Geteuid(), gid: os.Getegid()}, nil
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && ownerOf(info).uid != 0 {
			return ownerOf(info), nil
		}
	}
	for _, name := range []string{"laneway", "postgres", "nobody"} {
		if found, err := lookUpAccount(name); err == nil {
			return found, nil
		}
	}
	return account{}, errors.New("PostgreSQL does not run as root: add an account for it with `useradd --system laneway`")
}

func lookUpAccount(name string) (account, error) {
	found, err := user.Lookup(name)
	if err != nil {
		return account{}, err
	}
	uid, uidErr := strconv.Atoi(found.Uid)
	gid, gidErr := strconv.Atoi(found.Gid)
	return account{uid: uid, gid: gid}, errors.Join(uidErr, gidErr)
}

// credential is nil unless there are privileges to drop.
func (a account) credential() *syscall.Credential {
	if !isRoot() {
		return nil
	}
	return &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
}

// makePrivate makes path a folder that only the account can enter. PostgreSQL
// trusts whoever reaches its socket, so this is what keeps others out.
func (a account) makePrivate(path string) error {
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer release(dir)
	info, err := dir.Stat()
	if err != nil {
		return err
	}
	switch uid := ownerOf(info).uid; {
	case uid == a.uid:
	case uid == 0 && isRoot():
		if err := dir.Chown(a.uid, a.gid); err != nil {
			return err
		}
	default:
		return fmt.Errorf("%s belongs to another user (id %d): run Laneway as that user", path, uid)
	}
	return dir.Chmod(0o700)
}

// allowTraversal lets the account reach dir when we run as root. Folders on the
// way that it cannot enter get search permission for its group, but not read
// permission. If one of them is not safe to change, none is changed.
func (a account) allowTraversal(dir string) error {
	if !isRoot() {
		return nil
	}
	closed := map[string]fs.FileMode{}
	for path := dir; path != filepath.Dir(path); path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if a.canEnter(info) {
			continue
		}
		rootOnly := ownerOf(info).uid == 0 && info.Mode().Perm() == 0o700
		if !rootOnly || !mayLoosen(path, dir) {
			return fmt.Errorf("PostgreSQL does not run as root, and its account (user id %d) cannot enter %s: "+
				"choose a --data-dir elsewhere, such as /var/lib/laneway, or run Laneway as an ordinary user", a.uid, path)
		}
		closed[path] = info.Mode()
	}
	for path, mode := range closed {
		if err := os.Chown(path, 0, a.gid); err != nil {
			return err
		}
		if err := os.Chmod(path, mode|0o010); err != nil {
			return err
		}
	}
	return nil
}

func (a account) canEnter(info fs.FileInfo) bool {
	switch owner := ownerOf(info); {
	case owner.uid == a.uid:
		return info.Mode()&0o100 != 0
	case owner.gid == a.gid:
		return info.Mode()&0o010 != 0
	default:
		return info.Mode()&0o001 != 0
	}
}

// mayLoosen reports whether path, on the way to the data folder dir, may have its permissions
// loosened: it is that folder, holds nothing else, or is temporary. A home folder never may.
func mayLoosen(path, dir string) bool {
	if path == resolved(os.Getenv("HOME")) || path == "/root" {
		return false
	}
	if path == dir || strings.HasPrefix(path, resolved(os.TempDir())+"/") {
		return true
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 1
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
