package tracker

import (
	"crypto/rand"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/tracker/reconcile"
)

// An issue is what a provider said, with the marker taken out of its body.
type issue struct {
	reconcile.Issue

	number              int64
	url, marker         string
	providersBody       string            // with the mentions that we silenced still silent
	colors              map[string]string // by label
	createdAt, closedAt *time.Time
	source              any // in the provider's own shape
}

// errNotAnIssue guards pull requests, which providers serve among the issues, from a link that an imported file made up.
var errNotAnIssue = &failure{status: http.StatusNotFound, message: "That number is a pull request's."}

func newIssue(number int64, url, title, body string) issue {
	i := issue{number: number, url: url, colors: map[string]string{}}
	i.Title, i.Labels = reconcile.Normalize(title), reconcile.Labels{}
	i.providersBody, i.marker = cutMarker(reconcile.Normalize(body))
	i.Body = restoreMentions(i.providersBody)
	return i
}

// bodyToSend is a card's description as it goes on this issue.
func (i issue) bodyToSend(description string) string {
	return withMarker(silenceMentions(description, i.providersBody), i.marker)
}

func (i *issue) addLabel(name, color string) {
	name = reconcile.Normalize(name)
	i.Labels, i.colors[name] = append(i.Labels, name), nearestColor(color)
}

// No provider has an idempotency key for creating an issue or a comment. So each one that we create carries
// a marker, an HTML comment that its page does not show, by which we recognise it if the reply is lost.
var markerPattern = regexp.MustCompile(`\n{0,2}<!-- laneway:(\w{26}) -->`)

func newMarker() string { return rand.Text()[:26] }

func withMarker(body, marker string) string {
	if marker == "" {
		return body
	}
	return body + "\n\n<!-- laneway:" + marker + " -->"
}

// cutMarker takes the last one, since the text itself may quote another.
func cutMarker(body string) (text, marker string) {
	found := markerPattern.FindAllStringSubmatchIndex(body, -1)
	if found == nil {
		return body, ""
	}
	at := found[len(found)-1]
	return reconcile.Normalize(body[:at[0]] + body[at[1]:]), body[at[2]:at[3]]
}

// nearestColor finds a label's colour among ours, by its hue.
func nearestColor(hex string) string {
	rgb, _ := strconv.ParseUint(strings.TrimPrefix(hex, "#"), 16, 24) // an invalid colour reads as black
	r, g, b := float64(rgb>>16), float64(rgb>>8&0xff), float64(rgb&0xff)
	if max(r, g, b)-min(r, g, b) < 24 {
		return "gray"
	}
	hue := math.Mod(math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi+360, 360)
	for _, band := range []struct {
		until float64
		name  string
	}{{15, "red"}, {40, "orange"}, {70, "yellow"}, {160, "green"}, {195, "teal"}, {240, "blue"}, {290, "purple"}, {345, "pink"}} {
		if hue < band.until {
			return band.name
		}
	}
	return "red"
}
