package server

import (
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// plainPath is what can go unescaped into a route, a cookie and a page.
var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

// PublicURL checks the setting or, if it is empty, derives it from the address being listened on.
func PublicURL(setting string, listening *net.TCPAddr) (url.URL, error) {
	if setting == "" {
		host := listening.IP.String()
		if listening.IP.IsUnspecified() {
			host = "localhost"
		}
		return url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(listening.Port))}, nil
	}

	u, err := url.Parse(strings.TrimRight(setting, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
		u.User != nil || u.RawQuery != "" || u.Fragment != "" || !plainPath.MatchString(u.Path) {
		return url.URL{}, fmt.Errorf("the public URL %q must look like https://example.com or https://example.com/boards", setting)
	}
	return url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: u.Path}, nil
}
