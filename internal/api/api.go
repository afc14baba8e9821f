// Package api holds what the features' HTTP operations share: registration, the caller,
// problem replies, paging, idempotency keys, and the shapes that several of them return.
package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/time/rate"

	"example.com/laneway/internal/jsoncheck"
	"example.com/laneway/internal/limit"
)

// Prefix is where every operation lives, below the public URL.
const Prefix = "/api/v1"

func init() {
	huma.NewError = newHumaError
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true
}

type Options struct {
	Log          *slog.Logger
	Authenticate Authenticator
	// AuthenticateFileCookie is given the value of FileCookie.
	AuthenticateFileCookie Authenticator
	// Rate is the requests a second that one user may make. Zero means any number.
	Rate float64
}

// API is the set of operations, and the handler that serves them.
type API struct {
	Options

	mux        *http.ServeMux
	schemas    huma.Registry    // the document's
	operations []func(huma.API) // each adds itself to the document
	userRate   *limit.Rate
	fileRate   *limit.Rate // apart and higher, so that a screen full of images cannot get a move refused
	warnings   rate.Sometimes
}

func New(options Options) *API {
	a := &API{Options: options, mux: http.NewServeMux(), schemas: humaConfig().Components.Schemas, warnings: rate.Sometimes{Interval: time.Second}}
	if options.Rate > 0 {
		a.userRate = limit.NewRate(options.Rate, max(1, int(2*options.Rate)))
		a.fileRate = limit.NewRate(5*options.Rate, max(1, int(10*options.Rate)))
	}
	return a
}

func humaConfig() huma.Config {
	config := huma.DefaultConfig("Laneway", "1")
	config.Info.Description = "Boards, columns and cards. Send an API token, or one from `POST /api/v1/auth/login`, " +
		"as `Authorization: Bearer`. Errors are `application/problem+json` with a stable `code`. " +
		"Send a write with an `Idempotency-Key` header, and for 24 hours a repeat gets the first reply. " +
		"Changes arrive live on the WebSocket at `/api/v1/ws`."
	config.Info.License = &huma.License{Name: "MIT", Identifier: "MIT"}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"bearer":     {Type: "http", Scheme: "bearer"},
		"linkSecret": {Type: "http", Scheme: "bearer", Description: "What follows `#link=` in a board's public link"},
	}
	config.OpenAPIPath, config.DocsPath, config.SchemasPath = "", "", ""
	config.CreateHooks = nil // they add $schema links, to a path that we do not serve
	config.RejectUnknownQueryParameters = true
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshalUTF8}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	return config
}

// unmarshalUTF8 refuses bytes that are not text, where encoding/json would quietly replace it.
func unmarshalUTF8(data []byte, into any) error {
	if err := jsoncheck.Text(data); err != nil {
		const toAnItemsField = 3
		if path := jsoncheck.Locate(data, toAnItemsField); path != "" {
			return fmt.Errorf("in body%s, %w", path, err)
		}
		return err
	}
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New(cmp.Or(mismatch.Field, "a field") + " cannot hold this value") // the original names Go types
	}
	return err
}

// ServeHTTP must stand behind Admission.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if fallback, pattern := a.mux.Handler(r); pattern == "" {
		miss := statusOnly{ResponseWriter: w}
		fallback.ServeHTTP(&miss, r)
		WriteProblem(w, NewProblem(miss.status, codeFor(miss.status), "There is no such operation. The list is at /docs."))
		return
	}
	if r.Method == http.MethodGet {
		w = countedReply{ResponseWriter: w, request: admittedOf(r.Context())}
	}
	a.mux.ServeHTTP(w, r)
}

// statusOnly learns whether the mux would answer 404 or 405, and keeps its Allow header.
type statusOnly struct {
	http.ResponseWriter

	status int
}

func (s *statusOnly) WriteHeader(status int)      { s.status = status }
func (s *statusOnly) Write(b []byte) (int, error) { return len(b), nil }

// Reply is an operation's output when it is only a body.
type Reply[T any] struct{ Body T }

// Answer wraps a result, so that a handler can end with `return api.Answer(postgres.Read(…))`.
func Answer[T any](body T, err error) (*Reply[T], error) {
	if err != nil {
		return nil, err
	}
	return &Reply[T]{Body: body}, nil
}

// Nothing is the input of an operation that takes none, or the output of one that answers 204.
type Nothing struct{}

// Done is Answer for an operation that answers 204.
func Done(err error) (*Nothing, error) { return &Nothing{}, err }

// A Handler does an operation's work. Its errors need no translating: Register does that.
type Handler[I, O any] func(context.Context, *I) (*O, error)

// Map converts rows to their replies. The result is never nil, so it is never null in JSON.
func Map[Row, T any](rows []Row, convert func(Row) T) []T {
	converted := make([]T, len(rows))
	for i, row := range rows {
		converted[i] = convert(row)
	}
	return converted
}

// ByKey finds each row by its key.
func ByKey[Row any, Key comparable](rows []Row, key func(Row) Key) map[Key]Row {
	found := make(map[Key]Row, len(rows))
	for _, row := range rows {
		found[key(row)] = row
	}
	return found
}
