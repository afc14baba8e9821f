package transfer

import (
	"context"
	"encoding/json"
	"net/mail"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/draft"
)

// Options are the choices that a file leaves open. Each has a default or a guess.
type Options struct {
	Name      string `query:"name" maxLength:"200" doc:"The new board's name, in place of the one in the file"`
	TimeZone  string `query:"time_zone" maxLength:"100" doc:"The board's, and that of times with no zone. UTC, unless the file is Laneway's."`
	Encoding  string `query:"encoding" maxLength:"40" example:"windows-1252" doc:"UTF-8 by default. A byte-order mark overrules it."`
	DateOrder string `query:"date_order" enum:"dmy,mdy,ymd" doc:"How to read 01/02/03, where no date in the file settles it"`
	Fields    string `query:"fields" maxLength:"100000" example:"{\"Headline\":\"title\"}" doc:"For CSV: a JSON object from header to role, as in ImportField"`
	Kinds     string `query:"kinds" maxLength:"100000" example:"{\"QA\":\"doing\"}" doc:"A JSON object from a column's name to its kind"`
	People    string `query:"people" maxLength:"100000" example:"{\"Ann Lee\":3}" doc:"A JSON object from a name in the file to a user's id, an email address or null, as in matchImportedPeople. Otherwise only the caller is matched."`

	SourceBoard string `query:"source_board" maxLength:"200" doc:"Which to import, if the file has several, as the preview names them. The largest by default."`

	earlier *savedChoices // for a board that is being updated
}

// choices leaves the zone nil if none was chosen.
func (o Options) choices(ctx context.Context, db *postgres.DB) (c draft.Choices, err error) {
	c = draft.Choices{Now: time.Now(), DateOrder: o.DateOrder, SourceBoard: o.SourceBoard}
	if o.TimeZone != "" {
		if c.Zone, err = loadZone(ctx, db, o.TimeZone); err != nil {
			return c, err
		}
	}
	if o.Fields != "" && json.Unmarshal([]byte(o.Fields), &c.Fields) != nil {
		return c, api.Invalid(`fields must be a JSON object such as {"Headline":"title"}.`)
	}
	if o.Kinds != "" && json.Unmarshal([]byte(o.Kinds), &c.Kinds) != nil {
		return c, api.Invalid(`kinds must be a JSON object such as {"QA":"doing"}.`)
	}
	for _, kind := range c.Kinds {
		if !slices.Contains(draft.Kinds, kind) {
			return c, api.Invalid("A column's kind is one of " + strings.Join(draft.Kinds, ", ") + ".")
		}
	}
	if c.People, err = o.matches(); err == nil && o.earlier != nil {
		o.earlier.fillIn(&c)
	}
	return c, err
}

func (o Options) matches() (map[string]draft.Match, error) {
	invalid := api.Invalid(`people must be a JSON object such as {"Ann Lee":3,"Bo":"bo@example.com","Cy":null}.`)
	var given map[string]json.RawMessage
	if o.People != "" && json.Unmarshal([]byte(o.People), &given) != nil {
		return nil, invalid
	}
	matches := make(map[string]draft.Match, len(given))
	for name, value := range given {
		var match draft.Match
		if json.Unmarshal(value, &match.UserID) != nil && (json.Unmarshal(value, &match.Email) != nil || !isAddress(match.Email)) {
			return nil, invalid
		}
		matches[name] = match
	}
	return matches, nil
}

func isAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text && len(text) <= 254
}

// decoder gives UTF-8. It refuses broken UTF-8, which the library's own decoder would quietly replace.
func (o Options) decoder() (transform.Transformer, error) {
	var chosen transform.Transformer = transform.Nop
	if o.Encoding != "" {
		named, err := htmlindex.Get(o.Encoding)
		if err != nil || named == encoding.Replacement {
			return nil, api.Invalid("The encoding is not known. Use a name such as utf-8, windows-1252, utf-16le or shift_jis.")
		}
		if named != unicode.UTF8 {
			chosen = named.NewDecoder()
		}
	}
	return transform.Chain(unicode.BOMOverride(chosen), encoding.UTF8Validator), nil
}
