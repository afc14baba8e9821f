package web

import (
	"crypto/rand"
	"html"
	"io"
	"io/fs"
	"net/http"
	"strings"
)

// nonceMark stands in the pages and the policy for a value that is new in each
// reply. React Aria adds a few style elements, and reads the nonce from the page.
const nonceMark = "__NONCE__"

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonceMark + "'; " +
	"img-src 'self' data:; font-src 'self'; connect-src 'self'; manifest-src 'self'; " +
	"base-uri 'self'; form-action 'self'; frame-ancestors 'none'"

// page serves one of the build's HTML files, or the notice that there is no build.
// Every URL in a page is relative to its base element, which is how a sub-path works.
func page(files fs.FS, name, basePath string) http.HandlerFunc {
	source, err := fs.ReadFile(files, "dist/app/"+name)
	if err != nil {
		source, _ = dist.ReadFile("dist/unbuilt.html") // committed, so always embedded
	}
	markup := strings.Replace(string(source), `<base href="/"`, `<base href="`+html.EscapeString(basePath)+`/"`, 1)

	return func(w http.ResponseWriter, _ *http.Request) {
		nonce := strings.NewReplacer(nonceMark, rand.Text())
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", nonce.Replace(contentSecurityPolicy))
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Robots-Tag", "noindex")
		w.Header().Set("Cache-Control", "no-cache")
		_, _ = io.WriteString(w, nonce.Replace(markup))
	}
}
