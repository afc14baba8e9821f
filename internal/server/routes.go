package server

import (
	"cmp"
	"net/http"
	"sync"

	"github.com/klauspost/compress/gzhttp"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/audit"
	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/board"
	"example.com/laneway/internal/canvas"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/inbox"
	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/mcp"
	"example.com/laneway/internal/note"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/publiclink"
	"example.com/laneway/internal/revision"
	"example.com/laneway/internal/routine"
	"example.com/laneway/internal/savedview"
	"example.com/laneway/internal/team"
	"example.com/laneway/internal/tracker"
	"example.com/laneway/internal/transfer"
	"example.com/laneway/internal/vault"
	"example.com/laneway/internal/web"
	"example.com/laneway/internal/webhook"
)

// OpenAPI returns the API's document, which needs no database.
func OpenAPI() ([]byte, error) {
	return operations(api.Options{}, nil, nil, account.New(nil, account.Options{}), new(mail.Mailer), new(tracker.Trackers), new(publiclink.Links), vault.Vault{}, nil).Document("/")
}

func operations(options api.Options, db *postgres.DB, files *filestore.Store, accounts *account.Accounts, mailer *mail.Mailer, trackers *tracker.Trackers, links *publiclink.Links, secrets vault.Vault, outbound *http.Client) *api.API {
	a := api.New(options)
	accounts.Register(a)
	audit.Register(a, db)
	mailer.Register(a)
	board.Register(a, db)
	team.Register(a, db)
	card.Register(a, db)
	routine.Register(a, db)
	savedview.Register(a, db, accounts.PublicURL)
	thumbnailOf := attachment.Register(a, db, files, accounts.MaxUpload, outbound)
	activity.Register(a, db)
	inbox.Register(a, db)
	automation.Register(a, db)
	note.Register(a, db)
	canvas.Register(a, db)
	revision.Register(a, db)
	flow.Register(a, db)
	transfer.Register(a, db, files, accounts.MaxUpload, outbound)
	trackers.Register(a)
	links.Register(a, thumbnailOf)
	webhook.Register(a, db, secrets)
	return a
}

func (s *Server) routes() (http.Handler, error) {
	public := s.config.PublicURL
	rest := operations(api.Options{
		Log: s.config.Log, Authenticate: s.accounts.Authenticate, AuthenticateFileCookie: s.accounts.AuthenticateFileCookie, Rate: s.config.HTTPRate,
	}, s.db, s.files, s.accounts, s.mailer, s.trackers, s.links, s.vault, s.outbound)
	guard, err := crossOriginGuard(public.Scheme + "://" + public.Host)
	if err != nil {
		return nil, err
	}

	// Each operation that a tool calls is admitted, logged and counted as a request of its own.
	tools := mcp.Handler(mcp.Options{API: s.observe(s.admission.Admit(rest)), PublicURL: public.String(), Log: s.config.Log})

	app := http.NewServeMux()
	app.Handle("/api/", s.withEpoch(s.admission.Admit(guard.Handler(gzhttp.GzipHandler(rest)))))
	app.Handle("GET "+api.Prefix+"/ws", named("socket", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.hub.ServeHTTP(w, r) })))
	app.Handle("/mcp", named("mcp", s.admission.Admit(guard.Handler(rest.RequireToken(tools)))))
	app.Handle(tracker.EventsRoute, named("trackerEvent", s.admission.AdmitAnonymous(http.HandlerFunc(s.trackers.ServeEvents))))
	app.Handle(mail.OneClickRoute, named("unsubscribe", s.admission.AdmitAnonymous(http.HandlerFunc(s.mailer.ServeOneClick))))
	app.Handle("GET /openapi.json", named("openapi", s.admission.AdmitAnonymous(serveDocument(rest, cmp.Or(public.Path, "/")))))
	app.Handle("/metrics", http.NotFoundHandler()) // or a scraper with the wrong port would get the app's page
	// An agent whose token is refused looks here for an OAuth server, and would report only that the app's page is not JSON.
	app.Handle("/.well-known/", http.NotFoundHandler())
	app.Handle("/", named("web", s.admission.AdmitAnonymous(web.Handler(public.Path))))
	s.addHealthChecks(app)
	if public.Path == "" {
		return noSniffing(app), nil
	}

	// Probes find the health checks at the root too, since they know nothing of the public URL.
	root := http.NewServeMux()
	root.Handle(public.Path+"/", http.StripPrefix(public.Path, app))
	root.Handle("GET /{$}", http.RedirectHandler(public.Path+"/", http.StatusFound))
	s.addHealthChecks(root)
	return noSniffing(root), nil
}

// crossOriginGuard stops other sites' pages from using the session cookie, even sites
// on the same domain, which SameSite would let through.
func crossOriginGuard(publicOrigin string) (*http.CrossOriginProtection, error) {
	guard := http.NewCrossOriginProtection()
	guard.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		api.WriteProblem(w, api.NewProblem(http.StatusForbidden, "cross_origin",
			"Pages from another origin cannot call this server. Behind a proxy, set --public-url."))
	}))
	return guard, guard.AddTrustedOrigin(publicOrigin)
}

func serveDocument(rest *api.API, serverURL string) http.HandlerFunc {
	document := sync.OnceValues(func() ([]byte, error) { return rest.Document(serverURL) })
	return func(w http.ResponseWriter, _ *http.Request) {
		text, err := document()
		if err != nil {
			http.Error(w, "the document cannot be built", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(text)
	}
}

func noSniffing(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	}
}
