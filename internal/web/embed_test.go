package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

var built = fstest.MapFS{
	"dist/app/index.html":        {Data: []byte(`<base href="/" /><meta nonce="__NONCE__" />the app`)},
	"dist/app/docs.html":         {Data: []byte(`<base href="/" />the docs`)},
	"dist/app/assets/app-1a2.js": {Data: []byte(strings.Repeat("script;", 1000))},
}

func get(t *testing.T, handler http.Handler, target string) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
	request.Header.Set("Accept-Encoding", "gzip")
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	handler := newHandler(built, "/todo")
	for _, tc := range []struct {
		target string
		status int
		body   string
	}{
		{"/", http.StatusOK, "the app"},
		{"/boards/7?card=3", http.StatusOK, `<base href="/todo/" />`},
		{"/docs", http.StatusOK, `<base href="/todo/" />the docs`},
		{"/assets/gone-9f9.js", http.StatusNotFound, "not found"},
		{"/assets/", http.StatusNotFound, "not found"},
		{"/robots.txt", http.StatusNotFound, "not found"},
		{"/api/v2/boards", http.StatusNotFound, "not found"},
	} {
		reply := get(t, handler, tc.target)
		if reply.Code != tc.status || !strings.Contains(reply.Body.String(), tc.body) {
			t.Errorf("GET %s = %d %q, want %d with %q", tc.target, reply.Code, reply.Body, tc.status, tc.body)
		}
	}
}

func TestAssetsAreImmutableAndCompressed(t *testing.T) {
	t.Parallel()
	header := get(t, newHandler(built, ""), "/assets/app-1a2.js").Header()
	if !strings.Contains(header.Get("Cache-Control"), "immutable") || header.Get("Content-Encoding") != "gzip" {
		t.Errorf("headers = %v, want immutable and gzip", header)
	}
}

func TestEachPageHasItsOwnNonce(t *testing.T) {
	t.Parallel()
	handler := newHandler(built, "")
	first, second := get(t, handler, "/"), get(t, handler, "/")

	nonce := regexp.MustCompile(`nonce="(\w+)"`).FindStringSubmatch(first.Body.String())[1]
	if policy := first.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "'nonce-"+nonce+"'") {
		t.Errorf("policy %q lacks the page's nonce %q", policy, nonce)
	}
	if strings.Contains(second.Body.String(), nonce) {
		t.Errorf("nonce %q was used twice", nonce)
	}
}

func TestWithoutABuildThePageSaysHowToGetOne(t *testing.T) {
	t.Parallel()
	body := get(t, newHandler(fstest.MapFS{}, "/todo"), "/boards/7").Body.String()
	for _, want := range []string{"make build", `href="openapi.json"`, `<base href="/todo/"`} {
		if !strings.Contains(body, want) {
			t.Errorf("page lacks %q", want)
		}
	}
}
