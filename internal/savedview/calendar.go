package savedview

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	ics "github.com/arran4/golang-ical"
	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// A feed has up to this many cards that are due from today on, and as many before.
const cardsEachSide = 1000

type calendarInput struct {
	Token string `query:"token" required:"true" maxLength:"100"`
}

type calendarOutput struct {
	ContentType string `header:"Content-Type"`
	Robots      string `header:"X-Robots-Tag"`
	Body        []byte
}

func (h handlers) registerCalendar(to *api.API) {
	api.Register(to, "GET /calendar.ics", api.Doc{
		ID: "readCalendarFeed", Tag: feedTag, Summary: "Read a calendar feed", Public: true, Errors: []int{http.StatusNotFound},
		Description: "The view's cards that have a due date, as all-day events: the next 1,000 and the last 1,000. It reads with its owner's present rights.",
		Responses:   map[string]*huma.Response{"200": {Description: "iCalendar", Content: map[string]*huma.MediaType{"text/calendar": api.AnyBytes()}}},
	}, h.calendar)
}

func (h handlers) calendar(ctx context.Context, in *calendarInput) (*calendarOutput, error) {
	feed, err := h.db.FeedUse(ctx, api.HashSecret(in.Token))
	if err != nil {
		return nil, api.OrNotFound(err, "calendar feed")
	}
	api.TraceOf(ctx).UserID = feed.UserID
	var view SavedView
	cards, err := postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (_ []dbgen.FeedCardsRow, err error) {
		if view, err = readView(ctx, q, feed.ViewID, feed.UserID); err != nil {
			return nil, err
		}
		choice := view.Settings.BoardChoice
		if view.BoardID != nil {
			choice.Boards = []api.DecimalID{api.DecimalID(strconv.FormatInt(*view.BoardID, 10))}
		}
		return q.FeedCards(ctx, dbgen.FeedCardsParams{UserID: feed.UserID, Choice: api.JSON(choice), Filter: api.JSON(view.Settings.Filter), EachSide: cardsEachSide})
	})
	if err != nil {
		return nil, err
	}

	calendar := ics.NewCalendarFor("Laneway")
	calendar.SetName(oneLine(view.Name))
	calendar.SetRefreshInterval("PT1H")
	calendar.SetXPublishedTTL("PT1H")
	for _, card := range cards {
		h.addEvent(calendar, card)
	}
	return &calendarOutput{ContentType: "text/calendar; charset=utf-8", Robots: "noindex", Body: []byte(calendar.Serialize(ics.WithNewLineWindows))}, nil
}

func (h handlers) addEvent(calendar *ics.Calendar, card dbgen.FeedCardsRow) {
	summary, address := card.Key+" "+oneLine(card.Title), fmt.Sprintf("%s/boards/%d?card=%s", &h.publicURL, card.BoardID, card.Key)
	if card.Finished {
		summary = "✓ " + summary
	}
	start := card.DueDate
	if card.StartDate != nil && card.StartDate.Before(start) {
		start = *card.StartDate
	}

	event := calendar.AddEvent(fmt.Sprintf("card-%d@%s", card.ID, h.publicURL.Hostname()))
	event.SetDtStampTime(card.UpdatedAt)
	event.SetAllDayStartAt(start)
	// A length, since the day after the last of 9999 cannot be written as an end.
	event.SetProperty(ics.ComponentPropertyDuration, fmt.Sprintf("P%dD", dayNumber(card.DueDate)-dayNumber(start)+1))
	event.SetSummary(summary)
	event.SetDescription(oneLine(card.BoardName+" · "+card.ColumnName) + "\n" + address)
	event.SetURL(address)
	event.SetTimeTransparency(ics.TransparencyTransparent)
}

func dayNumber(date time.Time) int64 { return date.Unix() / (24 * 60 * 60) }

// oneLine replaces control characters, which iCalendar's text cannot hold. The library would let a bare CR begin a property.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }), " ")
}
