package postgres

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// strayAt finds a password that would be read in part as a host or a database, and so be shown in errors.
var strayAt = regexp.MustCompile(`^\w+://[^?]*[/@][^?]*@`)

var quoted = regexp.MustCompile(`".*"`)

func parseURL(url string) (*pgxpool.Config, error) {
	if strayAt.MatchString(url) {
		return nil, errors.New("read the database URL: in a name or a password, write @ as %40 and / as %2F")
	}
	config, err := pgxpool.ParseConfig(url)
	if malformed, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		// pgx masks only a password that it can find, in what it could not parse.
		malformed.ConnString = ""
		err = errors.New(quoted.ReplaceAllString(strings.TrimPrefix(malformed.Error(), "cannot parse ``: "), "…"))
	}
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "laneway"
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	return config, nil
}
