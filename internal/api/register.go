package api

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"example.com/laneway/internal/limit"
)

// Doc describes an operation in the OpenAPI document.
type Doc struct {
	ID          string
	Tag         string
	Summary     string
	Description string
	// Status is the status of success, when it is not 200 (or 204, with no body).
	Status int
	// Errors lists statuses beyond those that the route and method imply.
	Errors []int
	// Public operations need no token.
	Public bool
	// ForVisitors operations take the secret of a public link in place of a token. Their handlers check it.
	ForVisitors bool
	// Conditional operations check IfMatch themselves. The others refuse the header.
	Conditional bool
	// NoKey ignores an Idempotency-Key, for a request that holds a password or a reply that is a secret.
	NoKey bool
	// MaxBodyBytes is 1 MiB unless set, and 16 KiB for a public operation.
	MaxBodyBytes int64
	// Streams is for an operation that moves a file, and bounds its own time and memory.
	Streams bool
	// ServesFile is for a read that a page makes through <img> or a link, and which so accepts FileCookie.
	ServesFile bool
	// SetsUpSecondFactor admits a session that can do nothing else until its user has one.
	SetsUpSecondFactor bool
	// RequestBody documents a body that the handler reads for itself.
	RequestBody *huma.RequestBody
	// Responses documents replies that the handler writes for itself.
	Responses map[string]*huma.Response
}

// Register adds an operation. The route is a method and a path below Prefix, as in "GET /cards/{id}".
func Register[I, O any](a *API, route string, doc Doc, handle Handler[I, O]) {
	run := func(ctx context.Context, in *I) (*O, error) {
		if !doc.Streams {
			ctx = WithKey(ctx, in)
		}
		out, err := handle(ctx, in)
		if err != nil {
			return nil, a.ProblemFor(ctx, doc.ID, err)
		}
		return out, nil
	}
	a.add(route, doc, func(to huma.API, op huma.Operation) { huma.Register(to, op, run) })
}

// add is apart from Register, which is compiled again for each operation.
func (a *API) add(route string, doc Doc, register func(huma.API, huma.Operation)) {
	op := a.operationFor(route, doc)
	a.serveLazily(op.Method+" "+op.Path, func(alone huma.API) { register(alone, op) })
	a.operations = append(a.operations, func(document huma.API) {
		described := op
		described.Responses = doc.Responses
		register(document, described)
		if doc.RequestBody != nil {
			// Set afterwards, or huma would add to it.
			item := document.OpenAPI().Paths[op.Path]
			map[string]*huma.Operation{http.MethodPost: item.Post, http.MethodPut: item.Put}[op.Method].RequestBody = doc.RequestBody
		}
	})
}

func (a *API) operationFor(route string, doc Doc) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	op := huma.Operation{
		Method: method, Path: Prefix + path,
		OperationID: doc.ID, Tags: []string{doc.Tag}, Summary: doc.Summary, Description: doc.Description,
		DefaultStatus: doc.Status, MaxBodyBytes: doc.MaxBodyBytes,
		BodyReadTimeout: time.Minute, // a megabyte, on a poor connection
		Errors:          append(slices.Clone(doc.Errors), http.StatusTooManyRequests, http.StatusServiceUnavailable),
		Metadata:        map[string]any{FileCookie: doc.ServesFile, setsUpSecondFactor: doc.SetsUpSecondFactor},
		Middlewares:     huma.Middlewares{a.checkQuery, a.checkIfMatch(doc)},
	}
	if doc.Conditional {
		op.Errors = append(op.Errors, http.StatusPreconditionFailed)
	}
	switch {
	case doc.Public:
		op.Security = []map[string][]string{}
		op.MaxBodyBytes, op.BodyReadTimeout = smallBytes, 10*time.Second
		op.Middlewares = append(op.Middlewares, noteDevice)
	case doc.ForVisitors:
		op.Security = []map[string][]string{{"linkSecret": {}}}
		op.Errors = append(op.Errors, http.StatusForbidden)
		op.Middlewares = append(huma.Middlewares{a.admitVisitor}, op.Middlewares...)
	default:
		op.Security = []map[string][]string{{"bearer": {}}}
		op.Errors = append(op.Errors, http.StatusUnauthorized)
		if method != http.MethodGet {
			op.Errors = append(op.Errors, http.StatusForbidden)
		}
		if method != http.MethodGet && !doc.NoKey {
			op.Middlewares = append(op.Middlewares, a.readKey)
		}
		op.Middlewares = append(huma.Middlewares{a.requireCaller}, op.Middlewares...)
	}
	op.Middlewares = append(huma.Middlewares{doc.begin}, op.Middlewares...)
	if strings.Contains(path, "{") {
		op.Errors = append(op.Errors, http.StatusNotFound)
		if method != http.MethodGet {
			op.Errors = append(op.Errors, http.StatusConflict)
		}
	}
	op.Errors = slices.Clip(op.Errors) // huma appends to it, once for the handler and once for the document
	return op
}

// serveLazily prepares an operation at its first request, since building the schemas of all would be most of
// a server's start. Each has schemas of its own, so none change while a request is checked against them.
func (a *API) serveLazily(pattern string, register func(huma.API)) {
	handler := sync.OnceValue(func() http.Handler {
		var route oneRoute
		register(humago.New(&route, humaConfig()))
		return route.HandlerFunc
	})
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) })
}

// oneRoute takes the place of a mux, to get the handler that huma makes.
type oneRoute struct{ http.HandlerFunc }

func (o *oneRoute) HandleFunc(_ string, handler func(http.ResponseWriter, *http.Request)) {
	o.HandlerFunc = handler
}

// begin tells the trace and admission which operation the request turned out to be.
func (doc Doc) begin(ctx huma.Context, next func(huma.Context)) {
	TraceOf(ctx.Context()).Operation = doc.ID
	if doc.Streams {
		admittedOf(ctx.Context()).stream()
	}
	if !doc.Public {
		next(ctx)
	} else if identified, admitted := identify(ctx.Context(), limit.Anonymous(ctx.RemoteAddr())); admitted {
		next(huma.WithContext(ctx, identified))
	}
}

// checkQuery refuses a query string that would otherwise be half read. A list may come with commas, or as a repeated parameter.
func (a *API) checkQuery(ctx huma.Context, next func(huma.Context)) {
	query, err := url.ParseQuery(ctx.URL().RawQuery)
	if err != nil {
		a.refuse(ctx, NewProblem(http.StatusBadRequest, "malformed", "The query string is malformed. Encode % as %25, and ; as %3B."))
		return
	}
	repeats := false
	for name, values := range query {
		joined := strings.Join(values, ",")
		if !utf8.ValidString(joined) {
			a.refuse(ctx, Invalid("The parameter "+name+" is not valid UTF-8."))
			return
		}
		if len(values) == 1 {
			continue
		}
		if !takesList(ctx.Operation(), name) {
			a.refuse(ctx, Invalid("The parameter "+name+" is given more than once, and is not a list."))
			return
		}
		query.Set(name, joined)
		repeats = true
	}
	if repeats {
		r, _ := humago.Unwrap(ctx)
		r.URL.RawQuery = query.Encode()
	}
	next(ctx)
}

func takesList(op *huma.Operation, name string) bool {
	return slices.ContainsFunc(op.Parameters, func(p *huma.Param) bool { return p.Name == name && p.Schema.Type == huma.TypeArray })
}

// SchemaOf describes T in the OpenAPI document, for a Doc's Responses.
func SchemaOf[T any](a *API) *huma.Schema {
	return a.schemas.Schema(reflect.TypeFor[T](), true, "")
}
