package testkit

import (
	"net/http"
	"testing"
)

// Remote is an instance that runs elsewhere: in another process, or behind a proxy. It cannot be stopped from here.
func Remote(t testing.TB, url, databaseURL string, transport *http.Transport) *Instance {
	t.Helper()
	t.Cleanup(transport.CloseIdleConnections)
	return &Instance{URL: url, DatabaseURL: databaseURL, SQL: Connect(t, databaseURL), t: t, http: &http.Client{Transport: transport}}
}
