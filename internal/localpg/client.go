package localpg

import (
	"fmt"
	"os"
	"slices"
)

// Client returns the path of a program such as pg_dump, for a server of the given major version.
// It needs no server installed. Older ones refuse that server, and newer ones may write what it
// cannot read, so this is the oldest that will do.
func Client(name string, major int) (string, error) {
	var usable []installation
	newest := 0
	for _, bin := range candidates() {
		if pg, err := inspect(bin, name, name); err == nil {
			newest = max(newest, pg.major)
			if pg.major >= major {
				usable = append(usable, pg)
			}
		}
	}
	if len(usable) > 0 {
		return slices.MinFunc(usable, byMajor).program(name), nil
	}

	problem := "found no " + name
	if newest > 0 {
		problem = fmt.Sprintf("%s %d is too old", name, newest)
	}
	if bin := os.Getenv(binVariable); bin != "" {
		problem += fmt.Sprintf(" (%s is %s)", binVariable, bin)
	}
	return "", fmt.Errorf("%s: the database is PostgreSQL %d, so install the client programs of that version, "+
		"such as the package postgresql-client-%[2]d, or set %s to their folder", problem, major, binVariable)
}
