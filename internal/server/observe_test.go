package server

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAPanicIsLoggedUnderItsRequestAndNeverPassesForSuccess(t *testing.T) {
	t.Parallel()
	for name, begun := range map[string]bool{"before the reply": false, "half way through it": true} {
		var log strings.Builder
		s := &Server{config: Config{Log: slog.New(slog.NewTextHandler(&log, nil))}}
		listening := httptest.NewServer(s.observe(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if begun {
				_ = http.NewResponseController(w).Flush()
				_, _ = io.WriteString(w, "half")
			}
			panic("planted")
		})))
		response, err := listening.Client().Get(listening.URL)
		if err != nil {
			t.Fatal(name, err)
		}
		body, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		listening.Close()

		id := response.Header.Get("X-Request-Id")
		explained := response.StatusCode == http.StatusInternalServerError && strings.Contains(string(body), id)
		if begun && err == nil || !begun && !explained {
			t.Errorf("%s: got %d %q and error %v", name, response.StatusCode, body, err)
		}
		if !strings.Contains(log.String(), "request="+id+" operation=none panic=planted") {
			t.Errorf("%s: the log has %q", name, log.String())
		}
	}
}
