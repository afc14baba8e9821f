package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/limit"
)

// ErrBusy means that a write was not attempted, and may be sent again shortly.
var ErrBusy = errors.New("too many writes are waiting")

// A Refusal is an error from the database that is fit to show to whoever caused it.
type Refusal struct {
	Status  int
	Code    string
	Message string
	Fields  string // more of the problem, as a JSON object, which a rule gives as its DETAIL
}

// rules lists the SQLSTATEs that db/functions raises, each with a message for people.
var rules = map[string]Refusal{
	"LW001": {Status: http.StatusNotFound, Code: "not_found"},
	"LW002": {Status: http.StatusForbidden, Code: "forbidden"},
	"LW003": {Status: http.StatusUnprocessableEntity, Code: "invalid"},
	"LW004": {Status: http.StatusConflict, Code: "archived"},
	"LW005": {Status: http.StatusConflict, Code: "not_archived"},
	"LW006": {Status: http.StatusConflict, Code: "stale_anchor"},
	"LW007": {Status: http.StatusConflict, Code: "last_owner"},
	"LW008": {Status: http.StatusConflict, Code: "wip_limit"},
	"LW009": {Status: http.StatusConflict, Code: "too_many"},
	"LW010": {Status: http.StatusForbidden, Code: "invalid_invitation"},
	"LW011": {Status: http.StatusConflict, Code: "cycle"},
	"LW012": {Status: http.StatusConflict, Code: "too_deep"},
	"LW013": {Status: http.StatusConflict, Code: "leased"},
	"LW014": {Status: http.StatusConflict, Code: "no_lease"},
	"LW015": {Status: http.StatusConflict, Code: "stale_version"},
	"LW016": {Status: http.StatusConflict, Code: "changed_since"},
	"LW017": {Status: http.StatusConflict, Code: "last_maintainer"},
	"LW018": {Status: http.StatusConflict, Code: "through_team"},
	"LW020": {Status: http.StatusConflict, Code: "last_admin"},
	"LW021": {Status: http.StatusForbidden, Code: "invalid_reset_link"},
	"LW022": {Status: http.StatusForbidden, Code: "deactivated"},
	"LW023": {Status: http.StatusForbidden, Code: "no_account"},
	"LW024": {Status: http.StatusForbidden, Code: "wrong_password"},
	"LW040": {Status: http.StatusRequestEntityTooLarge, Code: "quota_exceeded"},
	"LW060": {Status: http.StatusConflict, Code: "guest"},
	"LW061": {Status: http.StatusForbidden, Code: "public_links_off"},
	"LW070": {Status: http.StatusForbidden, Code: "code_required"},
	"LW071": {Status: http.StatusConflict, Code: "codes_are_required"},
	"LW080": {Status: http.StatusForbidden, Code: "invalid_unsubscribe_link"},
	"LW090": {Status: http.StatusConflict, Code: "key_taken"},
	"LW170": {Status: http.StatusConflict, Code: "in_progress"},
}

var constraints = map[string]Refusal{
	"users_email_key":                refuse(http.StatusConflict, "email_taken", "There is already an account with this email address."),
	"users_guest_is_no_admin":        refuse(http.StatusConflict, "guest", "Nobody can be both a guest and an admin. Take the one away first."),
	"identities_one_user":            refuse(http.StatusConflict, "already_connected", "That sign-on is connected to another account. If an admin deactivates that one, a reset link can move it."),
	"identities_one_per_user":        refuse(http.StatusConflict, "already_connected", "The account is connected to another sign-on. An admin's reset link replaces it."),
	"labels_name_key":                refuse(http.StatusConflict, "label_exists", "The board already has a label with this name."),
	"custom_fields_name_key":         refuse(http.StatusConflict, "field_exists", "The board already has a field with this name."),
	"field_options_name_key":         refuse(http.StatusConflict, "option_exists", "The field already has an option with this name."),
	"members_user_exists":            refuse(http.StatusNotFound, "not_found", "There is no such user."),
	"team_members_user_exists":       refuse(http.StatusNotFound, "not_found", "There is no such user."),
	"team_grants_board_exists":       refuse(http.StatusNotFound, "not_found", "There is no such board."),
	"handles_taken":                  handleTaken,
	"teams_handle_key":               handleTaken,
	"card_links_to_another_card":     invalid("A card cannot be related to itself."),
	"card_labels_label_on_board":     invalid("That label is not on the card's board."),
	"card_assignees_member_of_board": invalid("Only members of the board can be assigned."),
	"users_email_valid":              invalid("That is not an email address."),
	"users_name_valid":               invalidName,
	"credentials_name_valid":         invalidName,
	"short_name_valid":               invalidName,
	"board_keys_key_valid":           invalid("A key is 2 to 10 letters from A to Z and digits, and starts with a letter."),
	"columns_waiting_valid":          invalid("Only a doing column can be marked as waiting."),
	"cards_title_valid":              invalid("A title cannot be blank or longer than 1,000 characters."),
	"cards_description_valid":        invalid("A description cannot be larger than 1 MB."),
	"cards_start_date_valid":         invalid("A start date must be between the years 1900 and 9999."),
	"cards_due_date_valid":           invalid("A due date must be between the years 1900 and 9999."),
	"cards_estimate_valid":           invalid("An estimate is a number from 0 to 1,000,000, with at most two decimals."),
	"cards_blocked_reason_valid":     invalid("Only a blocked card can have a reason for being blocked."),
	"notes_title_valid":              invalidTitle,
	"canvases_title_valid":           invalidTitle,
	"canvases_scene_valid":           invalid("The scene is too large."),
	"notes_body_valid":               invalid("A note cannot be larger than 1 MB."),
	"card_notes_card_on_board":       refuse(http.StatusNotFound, "not_found", "There is no such card on the note's board."),
	"attachments_name_valid":         invalid("A file's name cannot be blank, or hold slashes or control characters."),
	"attachments_cover_is_image":     invalid("Only an image can be a cover."),
	"saved_views_sharing_valid":      invalid("A board's view is shared with its members, and a view across boards with a team."),
	"comments_body_valid":            invalid("A comment cannot be blank or longer than 65,536 characters."),
}

var (
	handleTaken  = refuse(http.StatusConflict, "handle_taken", "A person or a team already has this handle.")
	invalidName  = invalid("A name cannot be blank or longer than 200 characters.")
	invalidTitle = invalid("A title cannot be blank or longer than 200 characters.")
)

func refuse(status int, code, message string) Refusal {
	return Refusal{Status: status, Code: code, Message: message}
}

func invalid(message string) Refusal {
	return refuse(http.StatusUnprocessableEntity, "invalid", message)
}

// Caught reads the errors that SQL caught and returned, as a JSON list of nulls and objects with a code and a message.
func Caught(list []byte) (caught []error, err error) {
	var raised []*pgconn.PgError
	if list != nil {
		err = json.Unmarshal(list, &raised)
	}
	caught = make([]error, len(raised))
	for i, pgErr := range raised {
		if pgErr != nil {
			caught[i] = pgErr
		}
	}
	return caught, err
}

// Explain says what err means to a client. It returns false for errors that are our own fault.
func Explain(err error) (Refusal, bool) {
	if isTransient(err) {
		return unavailable(err), true
	}
	if errors.Is(err, ErrKeyReused) {
		return refuse(http.StatusUnprocessableEntity, "idempotency_key_reused", "This Idempotency-Key was already used for a different request."), true
	}
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return Refusal{}, false
	}
	if refusal, ok := rules[pgErr.Code]; ok {
		refusal.Message, refusal.Fields = pgErr.Message, pgErr.Detail
		return refusal, true
	}
	if refusal, ok := constraints[pgErr.ConstraintName]; ok {
		return refusal, true
	}
	switch pgErr.Code {
	case "22021", "22P05": // character_not_in_repertoire, untranslatable_character
		return invalid("Text must be UTF-8, and cannot contain the NUL character."), true
	case "22003", "22007", "22008", "22009", "22P02": // a number or a time that cannot be read or held
		return invalid("A value is malformed or out of range."), true
	}
	return Refusal{}, false
}

// unavailable explains a transient error.
func unavailable(err error) Refusal {
	code, message := "busy", "The database is busy or out of reach. Try again in a moment."
	switch state := sqlState(err); {
	case state == diskFull:
		code, message = "disk_full", "The database's disk is full. Nothing can be saved until an administrator makes room."
	case isOutdated(err):
		message = "Laneway is being upgraded. Try again in a moment."
	case state == readOnly, errors.Is(err, ErrReadOnly):
		message = "The database is read-only, as it is during a failover. Try again in a moment."
	case state == lockTimeout:
		message = "Other work in the database has locked what this needs. Try again in a moment."
	}
	return refuse(http.StatusServiceUnavailable, code, message)
}

// isOutdated reports that a later release has migrated the database under this program.
func isOutdated(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.ConstraintName == "program_is_current" || errors.Is(err, ErrNewerDatabase)
}

// unlockedBoard returns the board that a write reached without holding its lock.
func unlockedBoard(err error) (id int64, ok bool) {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.Code == "LW000" {
		id, err := strconv.ParseInt(pgErr.Message, 10, 64)
		return id, err == nil
	}
	return 0, false
}

// isConflict reports a serialization failure or a deadlock, after which a replay may succeed.
func isConflict(err error) bool {
	code := sqlState(err)
	return code == "40001" || code == "40P01"
}

const (
	lockTimeout = "55P03"
	diskFull    = "53100"
	readOnly    = "25006" // as from a primary that has become a standby
)

// isTransient reports trouble that is no fault of the statement that met it.
func isTransient(err error) bool {
	if code := sqlState(err); code != "" {
		// 25P03 ends a transaction that stalled. The classes are connections, resources and cancellations.
		return isConflict(err) || code == lockTimeout || code == "25P03" || code == readOnly ||
			strings.HasPrefix(code, "08") || strings.HasPrefix(code, "53") || strings.HasPrefix(code, "57")
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || errors.Is(err, ErrBusy) || errors.Is(err, limit.ErrBusy) || errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

func sqlState(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}
