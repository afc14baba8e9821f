package localpg

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	socketPrefix = ".s.PGSQL." // and the port
	// maxSocketPath is the limit on macOS; Linux allows four bytes more.
	maxSocketPath = 103
)

var errNotRunning = errors.New("no database is running")

// RunningURL returns the URL of the cluster that is running in dir.
func RunningURL(dir string) (string, error) {
	cluster := filepath.Join(dir, folderName, clusterName)
	if _, err := os.Stat(cluster); errors.Is(err, fs.ErrPermission) {
		return "", fmt.Errorf("run this as the user who runs Laneway: %w", err)
	}
	if s := readStatus(cluster); s.ready {
		// A crash leaves the status behind, so try to connect as well.
		conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(s.sockets, socketPrefix+s.port)})
		if err == nil {
			url, err := folder{path: filepath.Dir(cluster)}.ownerURL(s.sockets, s.port)
			return url, errors.Join(err, conn.Close())
		}
	}
	return "", fmt.Errorf("%w in %s: start `laneway serve` with that --data-dir", errNotRunning, dir)
}

// AnalystAddress returns where the cluster that is running in dir listens on TCP, if it does.
func AnalystAddress(dir string) netip.AddrPort {
	s := readStatus(filepath.Join(dir, folderName, clusterName))
	address, _ := netip.ParseAddrPort(net.JoinHostPort(s.host, s.port)) // With no host, it is the zero value.
	return address
}

// portFor also names the socket, so there is one even without TCP.
func portFor(analysts netip.AddrPort) string {
	return strconv.Itoa(int(cmp.Or(analysts.Port(), 5432)))
}

// socketDir is the folder itself, unless its path is too long for a socket or
// would be read as a list. Then it is one in /tmp, named after the folder so
// that the URL survives a restart.
func (f folder) socketDir() (string, error) {
	if len(f.join(socketPrefix+"65535")) <= maxSocketPath && !strings.ContainsAny(f.path, `,"`) {
		return f.path, nil
	}
	sum := sha256.Sum256([]byte(f.path))
	dir := fmt.Sprintf("/tmp/laneway-%x", sum[:8])
	return dir, f.account.makePrivate(dir)
}

func (f folder) ownerURL(sockets, port string) (string, error) {
	password, err := f.password()
	// libpq does not read "+" as a space.
	host := strings.ReplaceAll(url.QueryEscape(sockets), "+", "%20")
	return fmt.Sprintf("postgres://%s:%s@/%s?host=%s&port=%s&sslmode=disable", role, password, database, host, port), err
}
