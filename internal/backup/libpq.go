package backup

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// passedOn are the connection settings that must be read from the original text, since pgx does not give them back as
// they were written. The list leaves out secrets, and pgx's own settings, which libpq would refuse.
var passedOn = []string{
	"sslmode", "sslrootcert", "sslcert", "sslkey", "sslsni", "sslnegotiation", "channel_binding", "require_auth",
	"target_session_attrs", "krbsrvname", "options", "service",
}

// libpqSettings tells pg_dump how to reach the same database. It is fit for a command line, since it holds no password.
func libpqSettings(config *pgx.ConnConfig) string {
	var hosts, ports []string
	// A host is listed twice in a row if it may be tried without TLS.
	servers := append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port}}, config.Fallbacks...)
	for _, server := range slices.CompactFunc(servers, func(a, b *pgconn.FallbackConfig) bool { return a.Host == b.Host && a.Port == b.Port }) {
		hosts, ports = append(hosts, server.Host), append(ports, strconv.Itoa(int(server.Port)))
	}
	settings := []string{
		setting("host", strings.Join(hosts, ",")), setting("port", strings.Join(ports, ",")),
		setting("user", config.User), setting("dbname", config.Database),
		setting("connect_timeout", strconv.Itoa(int(config.ConnectTimeout.Seconds()))),
	}
	given := givenSettings(config.ConnString())
	for _, key := range passedOn {
		if given.Has(key) {
			settings = append(settings, setting(key, given.Get(key)))
		}
	}
	return strings.Join(settings, " ")
}

var (
	escaper     = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	unescaper   = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
	keywordPair = regexp.MustCompile(`(?s)(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|\S)*))`)
)

func setting(key, value string) string { return fmt.Sprintf("%s='%s'", key, escaper.Replace(value)) }

// givenSettings reads a URL's query, or the form "host=db sslmode=require". pgx has accepted the text already.
func givenSettings(text string) url.Values {
	if strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://") {
		_, query, _ := strings.Cut(text, "?")
		given, _ := url.ParseQuery(query)
		return given
	}
	given := url.Values{}
	for _, pair := range keywordPair.FindAllStringSubmatch(text, -1) {
		given.Set(pair[1], unescaper.Replace(pair[2]+pair[3]))
	}
	return given
}
