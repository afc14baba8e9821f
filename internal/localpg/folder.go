package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Everything lives in one private subfolder of the data folder.
const (
	folderName   = "postgres"
	clusterName  = "data"
	draftName    = "data.new"   // a cluster that is still being created
	outputName   = "output.log" // what the last program printed
	accessName   = "pg_hba.conf"
	passwordName = "password"
)

// DefaultDir is the data folder to use when none is given.
func DefaultDir() (string, error) {
	if isRoot() {
		// PostgreSQL runs unprivileged, and could not reach into root's home.
		return "/var/lib/laneway", nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "laneway"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no default data folder, so pass --data-dir: %w", err)
	}
	return filepath.Join(home, ".local", "share", "laneway"), nil
}

// Missing reports that dir holds no cluster, so that Start and Join would create one.
func Missing(dir string) bool {
	exists, err := folder{path: filepath.Join(dir, folderName)}.hasCluster()
	return !exists && err == nil
}

// folder is the private subfolder, and the account that PostgreSQL runs as.
type folder struct {
	path    string
	account account
}

func openFolder(dir string) (folder, error) {
	dir, err := makeAbsolute(dir)
	if err != nil {
		return folder{}, fmt.Errorf("open the data folder: %w", err)
	}
	f := folder{path: filepath.Join(dir, folderName)}
	if f.account, err = accountFor(f.path, dir); err != nil {
		return folder{}, err
	}
	if err := f.account.allowTraversal(dir); err != nil {
		return folder{}, err
	}
	return f, f.account.makePrivate(f.path)
}

// makeAbsolute creates dir and returns its absolute path, with symbolic links resolved.
func makeAbsolute(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func (f folder) join(names ...string) string {
	return filepath.Join(f.path, filepath.Join(names...))
}

// openFile opens or creates a file that belongs to the folder's account. It
// follows no link, since root may be opening what a less privileged account controls.
func (f folder) openFile(name string, flag int) (*os.File, error) {
	file, err := os.OpenFile(f.join(name), flag|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if isRoot() {
		if err := file.Chown(f.account.uid, f.account.gid); err != nil {
			release(file)
			return nil, err
		}
	}
	return file, nil
}

func (f folder) hasCluster() (bool, error) {
	_, err := os.Lstat(f.join(clusterName))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
