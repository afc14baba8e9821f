package attachment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/postgres"
)

// After this long, a request starts no further card.
const trelloTurn = 10 * time.Second

// Uploads from before 2021 are in Trello's bucket, which needs no token.
var trelloLink = regexp.MustCompile(`\]\((https://(?:(?:api\.)?trello\.com(/1/cards/\w+/attachments/\w+/download/[^\s()]+)|trello-attachments\.s3\.amazonaws\.com/[^\s()]+))`)

var errTrelloKey = api.Invalid("Trello refused the key or the token.")

type TrelloFetch struct {
	Key   string `json:"key" minLength:"1" maxLength:"200" pattern:"^[A-Za-z0-9_-]+$" doc:"A Trello API key"`
	Token string `json:"token" minLength:"1" maxLength:"500" pattern:"^[A-Za-z0-9_-]+$" doc:"A token for that key, which can read the board"`
	After int64  `json:"after,omitempty" doc:"The last reply's next"`
}

type TrelloFetched struct {
	Attached int             `json:"attached"`
	Failed   []TrelloFailure `json:"failed" doc:"Their links stay, and a later call tries them again"`
	Next     int64           `json:"next,omitempty" doc:"Present until every card has been seen"`
}

type TrelloFailure struct {
	CardNumber int64  `json:"card_number"`
	Name       string `json:"name"`
	Reason     string `json:"reason"`
}

type trelloInput struct {
	api.PathID

	Body TrelloFetch
}

type trelloFetcher struct {
	handlers
	TrelloFetch

	client *http.Client
}

func (h handlers) registerTrello(to *api.API, guarded *http.Client) {
	turns := limit.NewSemaphore(limit.Bounds{
		Total: 4, PerClient: 1, Waiting: 16, Wait: 2 * trelloTurn, Busy: api.Busy("Other files are being fetched. Try again in a moment."),
	})
	api.Register(to, "POST /boards/{id}/trello-files", api.Doc{
		ID: "fetchTrelloFiles", Tag: tag, Summary: "Fetch the uploads that cards link to at Trello", NoKey: true, Streams: true, MaxBodyBytes: 16 << 10,
		Description: "Each becomes an attachment, and its link in the description points there. One call works for some seconds: " +
			"repeat it with `after` while the reply has `next`. The key and the token go only to api.trello.com, and are not stored.",
	}, func(ctx context.Context, in *trelloInput) (*api.Reply[TrelloFetched], error) {
		if err := h.db.AttachmentAuthorizeFetch(ctx, dbgen.AttachmentAuthorizeFetchParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
			return nil, err
		}
		release, err := turns.Acquire(ctx, 1)
		if err != nil {
			return nil, err
		}
		defer release()
		return api.Answer(trelloFetcher{h, in.Body, outbound.ForFiles(guarded)}.turn(ctx, in.ID))
	})
}

func (f trelloFetcher) turn(ctx context.Context, boardID int64) (TrelloFetched, error) {
	done, end := TrelloFetched{Failed: []TrelloFailure{}}, time.Now().Add(trelloTurn)
	for after := f.After; ; {
		cards, err := f.db.AttachmentCardsLinkingToTrello(ctx, dbgen.AttachmentCardsLinkingToTrelloParams{BoardID: boardID, After: after})
		if err != nil || len(cards) == 0 {
			return done, err
		}
		for _, card := range cards {
			if err := f.fetchAll(ctx, card, &done); err != nil {
				return done, err
			}
			if after = card.Number; time.Now().After(end) {
				done.Next = after
				return done, nil
			}
		}
	}
}

func (f trelloFetcher) fetchAll(ctx context.Context, card dbgen.AttachmentCardsLinkingToTrelloRow, done *TrelloFetched) error {
	const mostLinks = 1000
	var tried []string
	for _, match := range trelloLink.FindAllStringSubmatch(card.Description, mostLinks) {
		link, apiPath := match[1], match[2]
		if slices.Contains(tried, link) {
			continue
		}
		tried = append(tried, link)
		name := nameIn(link)
		err := f.fetch(ctx, apiPath, dbgen.AttachmentReplaceLinkParams{Actor: api.UserID(ctx), CardID: card.ID, Link: link, Name: name})
		if err == nil {
			done.Attached++
			continue
		}
		problem := f.problemFor(ctx, "fetchTrelloFiles", err)
		if errors.Is(err, errTrelloKey) || ctx.Err() != nil || problem.Status >= http.StatusInternalServerError || problem.Code == errNoRoom.Code {
			return problem
		}
		done.Failed = append(done.Failed, TrelloFailure{CardNumber: card.Number, Name: name, Reason: problem.Detail})
	}
	return nil
}

func nameIn(link string) string {
	if address, err := url.Parse(link); err == nil {
		link = address.Path
	}
	return api.FileName(path.Base(link))
}

func (f trelloFetcher) fetch(ctx context.Context, apiPath string, add dbgen.AttachmentReplaceLinkParams) error {
	reply, err := f.get(ctx, add.Link, apiPath)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	file, err := f.receive(ctx, download{http.MaxBytesReader(nil, reply.Body, f.maxUpload), f.maxUpload})
	if err != nil {
		return err
	}
	defer f.release(ctx, file)

	info, err := imaging.Inspect(file)
	if errors.Is(err, imaging.ErrTooLarge) {
		info = imaging.Info{MediaType: "application/octet-stream"} // it cannot be made smaller, so it comes as a plain file
	} else if err != nil {
		return err
	}
	add.FileID, add.MediaType, add.Width, add.Height = file.ID, info.MediaType, api.OrNull(int32(info.Width)), api.OrNull(int32(info.Height))
	return postgres.Exec(ctx, f.db, api.Touches(ctx, "cards", add.CardID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.AttachmentReplaceLink(ctx, add)
	})
}

var errTrelloSilent = api.Invalid("Trello could not be reached, or took too long.")

// get sends the token to Trello's API alone. The client drops it from a redirect to another domain.
func (f trelloFetcher) get(ctx context.Context, link, apiPath string) (*http.Response, error) {
	if apiPath != "" {
		link = "https://api.trello.com" + apiPath
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return nil, api.Invalid("The link is not a valid address.")
	} else if apiPath != "" {
		request.Header.Set("Authorization", fmt.Sprintf("OAuth oauth_consumer_key=%q, oauth_token=%q", f.Key, f.Token))
	}
	reply, err := f.client.Do(request)
	if err != nil {
		return nil, errTrelloSilent
	} else if reply.StatusCode == http.StatusOK {
		return reply, nil
	}
	defer reply.Body.Close()
	// A good token gets the same status for a board that it cannot read, with other words.
	if words, _ := io.ReadAll(io.LimitReader(reply.Body, 100)); reply.StatusCode == http.StatusUnauthorized && bytes.HasPrefix(words, []byte("invalid")) {
		return nil, errTrelloKey
	}
	return nil, api.Invalid(fmt.Sprintf("Trello answered %d %s.", reply.StatusCode, http.StatusText(reply.StatusCode)))
}

// A download words its errors for people.
type download struct {
	io.Reader

	maxBytes int64
}

func (d download) Read(buffer []byte) (int, error) {
	n, err := d.Reader.Read(buffer)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return n, tooLarge(d.maxBytes)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return n, errTrelloSilent
	}
	return n, err
}
