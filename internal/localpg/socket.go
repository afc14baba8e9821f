package localpg

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	// port only names the socket, since nothing listens on TCP.
	port       = "5432"
	socketName = ".s.PGSQL." + port
	// maxSocketPath is the limit on macOS; Linux allows four bytes more.
	maxSocketPath = 103
)

// RunningURL returns the URL of the cluster that is running in dir.
func RunningURL(dir string) (string, error) {
	cluster := filepath.Join(dir, folderName, clusterName)
	if _, err := os.Stat(cluster); errors.Is(err, fs.ErrPermission) {
		return "", fmt.Errorf("run this as the user who runs Laneway: %w", err)
	}
	if s := readStatus(cluster); s.ready {
		// A crash leaves the status behind, so knock as well.
		conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(s.sockets, socketName)})
		if err == nil {
			return connectionURL(s.sockets), conn.Close()
		}
	}
	return "", fmt.Errorf("no database is running in %s: start `laneway serve` with that --data-dir", dir)
}

// socketDir is the folder itself, unless its path is too long for a socket or
// would be read as a list. Then it is one in /tmp, named after the folder so
// that the URL survives a restart.
func (f folder) socketDir() (string, error) {
	if len(f.join(socketName)) <= maxSocketPath && !strings.ContainsAny(f.path, `,"`) {
		return f.path, nil
	}
	sum := sha256.Sum256([]byte(f.path))
	dir := fmt.Sprintf("/tmp/laneway-%x", sum[:8])
	return dir, f.account.makePrivate(dir)
}

func connectionURL(sockets string) string {
	// libpq does not read "+" as a space.
	host := strings.ReplaceAll(url.QueryEscape(sockets), "+", "%20")
	return fmt.Sprintf("postgres://%s@/%s?host=%s&port=%s&sslmode=disable", role, database, host, port)
}
