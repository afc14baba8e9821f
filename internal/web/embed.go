// Package web serves the browser app and the API docs page from inside the binary.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

// dist always holds unbuilt.html, and holds app/ once `npm run build` has run.
//
//go:embed all:dist
var dist embed.FS

// gzipLevel is above the default, since a browser fetches each script only once.
const gzipLevel = 8

// Handler serves the web app. basePath is "" or a prefix such as "/todo",
// which the caller has already stripped from each request's path.
func Handler(basePath string) http.Handler {
	return newHandler(dist, basePath)
}

func newHandler(files fs.FS, basePath string) http.Handler {
	mux := http.NewServeMux()
	// The names of assets carry a hash of their content, so browsers may keep them for good.
	mux.Handle("GET /assets/", builtFiles(files, "public, max-age=31536000, immutable"))
	mux.Handle("GET /manifest.webmanifest", manifest(files))
	mux.Handle("GET /icons/", builtFiles(files, "no-cache"))
	mux.Handle("GET /docs", page(files, "docs.html", basePath))
	mux.Handle("GET /", appRoutes(page(files, "index.html", basePath)))

	// At its default level zstd makes the scripts a tenth larger. Only a level out of range is an error.
	compress, _ := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzipLevel), gzhttp.EnableZstd(false))
	return compress(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	}))
}

// manifest lets the app be installed. Its addresses are relative, so they hold under a sub-path.
func manifest(files fs.FS) http.HandlerFunc {
	serve := builtFiles(files, "no-cache")
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/manifest+json")
		serve(w, r)
	}
}

func builtFiles(files fs.FS, cacheControl string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := path.Join("dist/app", r.URL.Path)
		if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", cacheControl)
		http.ServeFileFS(w, r, files, name)
	}
}

// appRoutes hands deep links to the app, which routes them in the browser.
// A mistyped file name or API call must not be answered with a page and 200.
func appRoutes(app http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) != "" || strings.HasPrefix(r.URL.Path, "/api/") {
			http.NotFound(w, r)
			return
		}
		app.ServeHTTP(w, r)
	}
}
