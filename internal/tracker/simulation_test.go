package tracker_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

var seeds = flag.Uint64("seeds", 3, "how many simulations to run")

// A remote is a repository as its people use it, with a gate in front for Laneway's requests.
type remote interface {
	Add(issue Issue) int
	Edit(number int, change func(*Issue))
	Issues() []Issue
	AddComment(issue int, author, body string) int
	EditComment(id int, change func(*fakegithub.Comment))
	Comments() []fakegithub.Comment
	SetFault(fault fakegithub.Fault)
	TakeRequests() []string
}

// Each thing is a card, an issue or both. Its name begins its title and body, and no edit changes that.
// Every edit writes a word that is used only once, so each can be traced.
type simulation struct {
	*fixture

	remote      remote
	random      *rand.Rand
	secret      string
	things      int
	words       int
	events      []string          // webhooks sent so far
	lastWord    map[string]string // by thing and place
	keptLabels  map[string]string // the thing, by label
	overwritten []string          // words that our writes replaced on GitHub
	troubles    map[string]int
	said        map[string]string // the word that each comment has now, or "" once deleted, by its side and id
}

var (
	places = []string{"title", "first", "second", "third"}
	word   = regexp.MustCompile(`w\d{4}`)
)

func TestSimulation(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newFixture(t)
			r.connect(JSON{"create_issues": true, "sync_comments": true}).OK()
			simulate(r, r.github, seed, 50)
			r.expectRestWith(r.github.TakeRequests, "GET 304", "GET 304")
		})
	}
}

func simulate(r *fixture, repository remote, seed uint64, rounds int) {
	r.poll()
	s := &simulation{
		fixture: r, remote: repository, random: rand.New(rand.NewPCG(seed, 0)), secret: r.status().WebhookSecret,
		lastWord: map[string]string{}, keptLabels: map[string]string{}, troubles: map[string]int{}, said: map[string]string{},
	}
	for range rounds {
		for range s.random.IntN(7) {
			s.act()
		}
		s.act()
		s.syncWithFaults()
	}
	s.remote.SetFault(s.watchingWrites)
	s.poll()
	s.remote.SetFault(nil)
	s.t.Log(s.things, "things;", len(s.said), "comments;", s.troubles, ";", s.count("changes WHERE field LIKE '%clash'"), "clashes")

	testkit.Equal(s.t, "problems", []any{s.status().Problem, len(s.status().CardProblems)}, []any{"", 0})
	s.checkConverged()
	s.checkNothingLost()
	s.checkComments()
}

func (s *simulation) act() {
	switch roll := s.random.IntN(24); {
	case roll >= 22:
		s.commentOnCard()
	case roll >= 20:
		s.commentOnIssue()
	case roll == 0:
		s.owner.Do(fmt.Sprintf("POST /columns/%d/cards", s.board.Todo), s.newThing()).OK()
	case roll == 1:
		thing := s.newThing()
		s.remote.Add(Issue{Title: fmt.Sprint(thing["title"]), Body: fmt.Sprint(thing["description"])})
	case roll == 2:
		s.github.Advance(time.Duration(s.random.IntN(2)) * time.Second)
	case roll < 12:
		s.editCard()
	default:
		s.editIssue()
	}
}

func (s *simulation) newThing() JSON {
	s.things++
	name := fmt.Sprintf("thing%03d", s.things)
	return JSON{"title": name + " title:new", "description": name + "\n\nfirst:new\n\nsecond:new\n\nthird:new"}
}

func thingOf(title string) string { return strings.Fields(title)[0] }

func (s *simulation) newWord() string {
	s.words++
	return fmt.Sprintf("w%04d", s.words)
}

func (s *simulation) rewrite(title, body *string) {
	place, next := places[s.random.IntN(len(places))], s.newWord()
	s.lastWord[thingOf(*title)+place] = next
	for _, text := range []*string{title, body} {
		*text = regexp.MustCompile(place+`:\w+`).ReplaceAllString(*text, place+":"+next)
	}
}

func (s *simulation) newLabel(title string) string {
	label := s.newWord()
	s.keptLabels[label] = thingOf(title)
	return label
}

// recent favours the newest few of n, so that the two sides often meet.
func (s *simulation) recent(n int) int { return n - 1 - s.random.IntN(min(n, 3)) }

func (s *simulation) editCard() {
	ids := testkit.Column[int64](s.app.SQL, "SELECT id FROM cards ORDER BY left(title, 8)")
	if len(ids) == 0 {
		return
	}
	c := s.owner.Card(ids[s.recent(len(ids))])
	switch roll := s.random.IntN(8); {
	case roll == 0:
		s.owner.Move(c.ID, JSON{"column_id": []int64{s.board.Todo, s.board.Doing, s.board.Done}[s.random.IntN(3)]})
	case roll == 1:
		s.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", c.ID, s.owner.NewLabel(s.board, s.newLabel(c.Title))), nil).OK()
	case roll == 2 && len(c.LabelIDs) > 0:
		delete(s.keptLabels, testkit.Value[string](s.app.SQL, "SELECT name FROM labels WHERE id = $1", c.LabelIDs[0]))
		s.owner.Do(fmt.Sprintf("DELETE /cards/%d/labels/%d", c.ID, c.LabelIDs[0]), nil).OK()
	default:
		s.rewrite(&c.Title, &c.Description)
		s.owner.Edit(c.ID, JSON{"title": c.Title, "description": c.Description, "version": c.Version})
	}
}

func (s *simulation) editIssue() {
	count := len(s.remote.Issues())
	if count == 0 {
		return
	}
	s.remote.Edit(s.recent(count)+1, func(i *Issue) {
		switch roll := s.random.IntN(8); {
		case roll == 0:
			i.Closed = !i.Closed
		case roll == 1:
			i.Labels = append(i.Labels, s.newLabel(i.Title))
		case roll == 2 && len(i.Labels) > 0:
			delete(s.keptLabels, i.Labels[0])
			i.Labels = i.Labels[1:]
		default:
			s.rewrite(&i.Title, &i.Body)
		}
		s.events = append(s.events, fmt.Sprintf(`{"action":"edited","issue":{"number":%d,"title":%q}}`, i.Number, i.Title))
	})
	for range s.random.IntN(3) { // lost, late or repeated
		s.deliver(s.secret, s.events[s.random.IntN(len(s.events))]).OK()
	}
}

func (s *simulation) syncWithFaults() {
	ctx, kill := context.WithCancel(s.t.Context())
	defer kill()
	s.remote.SetFault(func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
		watched := func(w http.ResponseWriter) { s.watchingWrites(w, r, serve) }
		odds := 30
		if r.Method != http.MethodGet {
			odds = 12
		}
		switch s.random.IntN(odds) {
		case 0:
			s.troubles["rate limits"]++
			fakegithub.RateLimit(http.StatusForbidden, "Retry-After", "60")(w, r, watched)
		case 1, 2:
			s.troubles["lost replies"]++
			fakegithub.LoseReply(w, r, watched)
		case 3:
			s.troubles["kills"]++
			if s.random.IntN(3) > 0 {
				fakegithub.LoseReply(w, r, watched)
			}
			kill()
		case 4, 5:
			s.troubles["edits during a request"]++
			watched(w)
			s.editCard() // which would wait for ever if the board were locked
			if r.Method != http.MethodGet {
				s.editIssue()
			}
		default:
			watched(w)
		}
	})
	if s.random.IntN(4) > 0 {
		s.wait()
	}
	s.syncOnce(ctx)
}

func (s *simulation) watchingWrites(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
	if r.Method != http.MethodPatch {
		serve(w)
		return
	}
	before := word.FindAllString(fmt.Sprint(s.texts()), -1)
	serve(w)
	after := fmt.Sprint(s.texts())
	s.overwritten = append(s.overwritten, slices.DeleteFunc(before, func(w string) bool { return strings.Contains(after, w) })...)
}

func (s *simulation) texts() (texts []string) {
	for _, i := range s.remote.Issues() {
		texts = append(texts, i.Title, i.Body)
	}
	return texts
}

func (s *simulation) checkConverged() {
	issues := s.remote.Issues()
	testkit.Equal(s.t, "issues and cards", []int{len(issues), s.count("cards")}, []int{s.things, s.things})
	seen := map[string]bool{}
	for _, i := range issues {
		c := s.cardOf(i.Number)
		body, _, _ := strings.Cut(i.Body, "\n\n<!-- laneway:")
		slices.Sort(i.Labels)
		testkit.Equal(s.t, fmt.Sprint("issue ", i.Number),
			fmt.Sprint(i.Title, body, i.Closed, i.Labels), fmt.Sprint(c.Title, strings.TrimSpace(c.Description), c.ColumnID == s.board.Done, s.labels(c.ID)))
		testkit.Equal(s.t, "has a twin: "+i.Title, seen[thingOf(i.Title)], false)
		seen[thingOf(i.Title)] = true
	}
}

func (s *simulation) checkNothingLost() {
	text := func(sql string) string { return strings.Join(testkit.Column[string](s.app.SQL, sql), "\n") }
	current := text("SELECT title || description FROM cards")
	clashes := text("SELECT old_value FROM changes WHERE field LIKE '%clash'")
	history := clashes + text("SELECT title || body FROM revisions")

	testkit.Equal(s.t, "something was overwritten", len(s.overwritten) > 0, true)
	for _, w := range s.overwritten {
		testkit.Equal(s.t, "overwritten, and in the history: "+w, strings.Contains(history, w), true)
	}
	for place, w := range s.lastWord {
		testkit.Equal(s.t, "the last edit stands, or lost a clash: "+place+" "+w, strings.Contains(current+clashes, w), true)
	}
	labelled := text("SELECT left(c.title, 8) || l.name FROM cards c JOIN card_labels ON card_id = c.id JOIN labels l ON l.id = label_id")
	for label, thing := range s.keptLabels {
		testkit.Equal(s.t, "never removed, and still there: "+label, strings.Contains(labelled, thing+label), true)
	}
}
