package localpg

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	oldestMajor = 15
	binVariable = "LANEWAY_POSTGRES_BIN"
)

// usualPlaces are where packages put the server's programs, often off PATH.
var usualPlaces = []string{
	"/usr/lib/postgresql/*/bin",         // Debian, Ubuntu
	"/usr/pgsql-*/bin",                  // RHEL, from postgresql.org
	"/usr/libexec/postgresql*",          // Alpine
	"/usr/bin",                          // Arch, Fedora, RHEL
	"/opt/pgsql-*/bin",                  // Arch, the previous version
	"/opt/homebrew/opt/postgresql*/bin", // Homebrew
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/usr/local/pgsql/bin", // built from source
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// installation is one folder of PostgreSQL programs.
type installation struct {
	bin   string
	major int
}

func (pg installation) program(name string) string { return filepath.Join(pg.bin, name) }

// Program returns the path of a PostgreSQL program, such as psql or pgbench,
// from the installation that a new cluster would use.
func Program(name string) (string, error) {
	pg, err := newestInstallation()
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(pg.program(name))
	if err != nil {
		return "", fmt.Errorf("PostgreSQL %d is installed without %s: %w", pg.major, name, err)
	}
	return path, nil
}

// installation chooses the programs for the folder. Only the major version
// that created a cluster can read it.
func (f folder) installation() (installation, error) {
	exists, err := f.hasCluster()
	if err != nil {
		return installation{}, err
	}
	if !exists {
		return newestInstallation()
	}
	text, err := os.ReadFile(f.join(clusterName, "PG_VERSION"))
	if err != nil {
		return installation{}, fmt.Errorf("%s is not a whole PostgreSQL cluster, and was left untouched: %w", f.join(clusterName), err)
	}
	major := strings.TrimSpace(string(text))
	for _, pg := range installations() {
		if strconv.Itoa(pg.major) == major {
			return pg, nil
		}
	}
	return installation{}, fmt.Errorf("%s needs PostgreSQL %s, and was left untouched: %s", f.join(clusterName), major, installAdvice())
}

func newestInstallation() (installation, error) {
	found := installations()
	if len(found) == 0 {
		return installation{}, fmt.Errorf("found no PostgreSQL %d or later: %s", oldestMajor, installAdvice())
	}
	return slices.MaxFunc(found, byMajor), nil
}

func byMajor(a, b installation) int { return cmp.Compare(a.major, b.major) }

func installAdvice() string {
	if bin := os.Getenv(binVariable); bin != "" {
		return fmt.Sprintf("%s is %s, which does not hold that version's postgres and initdb", binVariable, bin)
	}
	return "install it, set " + binVariable + " to the folder of its programs, or set DATABASE_URL to use another database"
}

func installations() []installation {
	var found []installation
	for _, bin := range candidates() {
		if pg, err := inspect(bin, "initdb", "postgres"); err == nil && pg.major >= oldestMajor {
			found = append(found, pg)
		}
	}
	return found
}

func candidates() []string {
	if bin := os.Getenv(binVariable); bin != "" {
		return []string{bin}
	}
	bins := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(bin string) bool { return !filepath.IsAbs(bin) })
	for _, pattern := range usualPlaces {
		matches, _ := filepath.Glob(pattern) // Only a malformed pattern fails.
		bins = append(bins, matches...)
	}
	return bins
}

// inspect finds the installation that the program member in bin belongs to, and runs versionFrom to learn its version.
func inspect(bin, member, versionFrom string) (installation, error) {
	path, err := filepath.Abs(filepath.Join(bin, member))
	if err != nil {
		return installation{}, err
	}
	// A folder on PATH may link to only some of the programs.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return installation{}, err
	}
	pg := installation{bin: filepath.Dir(path)}
	output, err := exec.Command(pg.program(versionFrom), "--version").Output()
	if err != nil {
		return installation{}, err
	}
	match := versionPattern.FindSubmatch(output)
	if match == nil {
		return installation{}, errors.New("unrecognised version")
	}
	pg.major, err = strconv.Atoi(string(match[1]))
	return pg, err
}
