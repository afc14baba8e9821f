package server_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// rank orders callers. Each may do all that those before it may, except that an admin is on no board.
type rank int

const (
	anyone rank = iota
	signedIn
	viewer
	editor
	owner
	admin
)

// access is who may call an operation, and a request that then succeeds.
// The words in braces stand for the ids of a world's things.
type access struct {
	needs   rank
	request string
	body    string
}

var accessByOperation = map[string]access{
	"getInstance":       {anyone, "GET /instance", ""},
	"register":          {anyone, "POST /auth/register", `{"email":"new{board}@example.com","name":"New","password":"12345678","invitation":"{token}"}`},
	"previewInvitation": {anyone, "POST /auth/invitation", `{"invitation":"{token}"}`},
	"login":             {anyone, "POST /auth/login", `{"email":"bystander@example.com","password":"` + testkit.Password + `"}`},
	"refresh":           {anyone, "POST /auth/refresh", ""},
	"logout":            {anyone, "POST /auth/logout", ""},
	"getMe":             {signedIn, "GET /me", ""},
	"searchUsers":       {signedIn, "GET /users?q=a", ""},
	"createToken":       {signedIn, "POST /tokens", `{"name":"New","scope":"read"}`},
	"listTokens":        {signedIn, "GET /tokens", ""},
	"deleteToken":       {signedIn, "DELETE /tokens/{ownToken}", ""},
	"createInvitation":  {admin, "POST /invitations", `{}`},
	"listInvitations":   {admin, "GET /invitations", ""},
	"deleteInvitation":  {admin, "DELETE /invitations/{invitation}", ""},
	"acceptInvitation":  {signedIn, "POST /me/invitations", `{"invitation":"{boardToken}"}`},

	"startSignOn":      {anyone, "POST /auth/sso/start", `{}`},
	"finishSignOn":     {anyone, "POST /auth/sso/finish", `{"code":"{code}","state":"{state}"}`},
	"previewResetLink": {anyone, "POST /auth/reset-link", `{"reset":"{reset}"}`},
	"resetPassword":    {anyone, "POST /auth/reset", `{"reset":"{reset}","password":"12345678"}`},
	"getMyAccount":     {signedIn, "GET /me/account", ""},
	"editMe":           {signedIn, "PATCH /me", `{"name":"New"}`},
	"changePassword":   {signedIn, "PUT /me/password", `{"current_password":"` + testkit.Password + `","new_password":"` + testkit.Password + `"}`},
	"listAccounts":     {admin, "GET /accounts", ""},
	"editAccount":      {admin, "PATCH /accounts/{colleague}", `{"email":"moved{board}@example.com"}`},
	"createResetLink":  {admin, "POST /accounts/{colleague}/reset-link", ""},
	"handOverBoards":   {admin, "POST /accounts/{leaver}/handover", `{"to_user_id":{colleague}}`},

	"listTimeZones": {signedIn, "GET /time-zones?local=UTC", ""},

	"listBoards":   {signedIn, "GET /boards", ""},
	"createBoard":  {signedIn, "POST /boards", `{"name":"New"}`},
	"getBoard":     {viewer, "GET /boards/{board}", ""},
	"editBoard":    {owner, "PATCH /boards/{board}", `{"name":"New"}`},
	"archiveBoard": {owner, "POST /boards/{board}/archive", ""},
	"restoreBoard": {owner, "POST /boards/{archivedBoard}/restore", ""},
	"deleteBoard":  {owner, "DELETE /boards/{archivedBoard}", ""},
	"setMember":    {owner, "PUT /boards/{board}/members/{member}", `{"role":"owner"}`},
	"removeMember": {owner, "DELETE /boards/{board}/members/{member}", ""},
	"createLabel":  {editor, "POST /boards/{board}/labels", `{"name":"New"}`},
	"editLabel":    {editor, "PATCH /labels/{label}", `{"name":"New"}`},
	"deleteLabel":  {editor, "DELETE /labels/{label}", ""},

	"createColumn":  {editor, "POST /boards/{board}/columns", `{"name":"New"}`},
	"editColumn":    {editor, "PATCH /columns/{column}", `{"name":"New"}`},
	"moveColumn":    {editor, "POST /columns/{column}/move", `{}`},
	"archiveColumn": {editor, "POST /columns/{column}/archive", ""},
	"restoreColumn": {editor, "POST /columns/{archivedColumn}/restore", ""},
	"deleteColumn":  {owner, "DELETE /columns/{archivedColumn}", ""},

	"viewBoard":         {viewer, "GET /boards/{board}/view", ""},
	"listColumnCards":   {viewer, "GET /columns/{column}/cards", ""},
	"getCardsByID":      {viewer, "GET /boards/{board}/cards?ids={card}", ""},
	"listArchivedCards": {viewer, "GET /boards/{board}/archive", ""},
	"getCard":           {viewer, "GET /cards/{card}", ""},
	"listCardHistory":   {viewer, "GET /cards/{card}/history", ""},
	"createCard":        {editor, "POST /columns/{column}/cards", `{"title":"New"}`},
	"editCard":          {editor, "PATCH /cards/{card}", `{"title":"New","version":1}`},
	"moveCard":          {editor, "POST /cards/{card}/move", `{"column_id":{column}}`},
	"archiveCard":       {editor, "POST /cards/{card}/archive", ""},
	"restoreCard":       {editor, "POST /cards/{archivedCard}/restore", ""},
	"deleteCard":        {owner, "DELETE /cards/{archivedCard}", ""},
	"labelCard":         {editor, "PUT /cards/{card}/labels/{label}", ""},
	"unlabelCard":       {editor, "DELETE /cards/{card}/labels/{label}", ""},
	"assignCard":        {editor, "PUT /cards/{card}/assignees/{member}", ""},
	"unassignCard":      {editor, "DELETE /cards/{card}/assignees/{member}", ""},
	"moveCards":         {editor, "POST /boards/{board}/batch/move", `{"moves":[{"card_id":{card},"column_id":{column}}]}`},
	"tagCards":          {editor, "POST /boards/{board}/batch/tag", `{"card_ids":[{card}],"add_label_ids":[{label}]}`},
	"archiveCards":      {editor, "POST /boards/{board}/batch/archive", `{"card_ids":[{card}]}`},
	"restoreCards":      {editor, "POST /boards/{board}/batch/restore", `{"card_ids":[{archivedCard}]}`},

	"listActivity":     {viewer, "GET /boards/{board}/activity", ""},
	"markActivitySeen": {viewer, "PUT /boards/{board}/activity/seen", `{"rev":1}`},
	"listChangedCards": {viewer, "GET /boards/{board}/changes?since=0", ""},

	"previewMove":      {editor, "GET /cards/{card}/move-preview?board_id={board}", ""},
	"listTakenCards":   {owner, "GET /boards/{board}/taken-cards", ""},
	"restoreTakenCard": {owner, "POST /boards/{board}/taken-cards/{takenCard}/restore", ""},
	"deleteTakenCard":  {owner, "DELETE /boards/{board}/taken-cards/{takenCard}", ""},
	"countMemberCards": {viewer, "GET /boards/{board}/members/{member}/card-count", ""},

	"lookUpCards":  {signedIn, "GET /cards?ids={card}", ""},
	"listChildren": {viewer, "GET /cards/{card}/children", ""},
	"setShare":     {editor, "PATCH /cards/{card}/children/{child}", `{"share":100}`},
	"detachChild":  {editor, "DELETE /cards/{card}/children/{child}", ""},

	"getFlow":         {viewer, "GET /boards/{board}/flow", ""},
	"getForecast":     {viewer, "GET /boards/{board}/forecast?cards=5", ""},
	"listOldCards":    {viewer, "GET /boards/{board}/old-cards", ""},
	"getCardForecast": {viewer, "GET /cards/{card}/forecast", ""},

	"createNote":    {editor, "POST /boards/{board}/notes", `{"title":"New","body":"New"}`},
	"listNotes":     {viewer, "GET /boards/{board}/notes", ""},
	"listCardNotes": {viewer, "GET /cards/{card}/notes", ""},
	"getNote":       {viewer, "GET /notes/{note}", ""},
	"saveNote":      {editor, "PUT /notes/{note}", `{"version":1,"body":"New"}`},
	"linkNote":      {editor, "PUT /notes/{note}/cards/{card}", ""},
	"unlinkNote":    {editor, "DELETE /notes/{note}/cards/{card}", ""},
	"archiveNote":   {editor, "POST /notes/{note}/archive", ""},
	"restoreNote":   {editor, "POST /notes/{archivedNote}/restore", ""},
	"deleteNote":    {owner, "DELETE /notes/{archivedNote}", ""},

	"createCanvas":  {editor, "POST /boards/{board}/canvases", `{"title":"New"}`},
	"listCanvases":  {viewer, "GET /boards/{board}/canvases", ""},
	"getCanvas":     {viewer, "GET /canvases/{canvas}", ""},
	"saveCanvas":    {editor, "PUT /canvases/{canvas}", `{"version":1,"lease":"held","title":"New","scene":{"nodes":[],"edges":[]}}`},
	"getLease":      {viewer, "GET /canvases/{canvas}/lease", ""},
	"takeLease":     {editor, "POST /canvases/{canvas}/lease", `{"lease":"held"}`},
	"releaseLease":  {editor, "DELETE /canvases/{canvas}/lease", `{"lease":"held"}`},
	"archiveCanvas": {editor, "POST /canvases/{canvas}/archive", ""},
	"restoreCanvas": {editor, "POST /canvases/{archivedCanvas}/restore", ""},
	"deleteCanvas":  {owner, "DELETE /canvases/{archivedCanvas}", ""},

	"listCardRevisions":   {viewer, "GET /cards/{card}/revisions", ""},
	"getCardRevision":     {viewer, "GET /cards/{card}/revisions/{version}", ""},
	"listNoteRevisions":   {viewer, "GET /notes/{note}/revisions", ""},
	"getNoteRevision":     {viewer, "GET /notes/{note}/revisions/{version}", ""},
	"listCanvasRevisions": {viewer, "GET /canvases/{canvas}/revisions", ""},
	"getCanvasRevision":   {viewer, "GET /canvases/{canvas}/revisions/{version}", ""},

	"listComments":  {viewer, "GET /cards/{card}/comments", ""},
	"createComment": {editor, "POST /cards/{card}/comments", `{"body":"New"}`},
	"editComment":   {editor, "PATCH /comments/{ownComment}", `{"body":"New"}`},
	"deleteComment": {editor, "DELETE /comments/{ownComment}", ""},
	"searchCards":   {signedIn, "GET /search?q=secret", ""},
	"listMyCards":   {signedIn, "GET /me/cards", ""},
	"listInbox":     {signedIn, "GET /inbox", ""},
	"markInboxRead": {signedIn, "POST /inbox/read", `{"up_to_id":99}`},

	"createWebhook":  {owner, "POST /boards/{board}/webhooks", `{"url":"https://receiver.invalid"}`},
	"listWebhooks":   {owner, "GET /boards/{board}/webhooks", ""},
	"editWebhook":    {owner, "PATCH /webhooks/{webhook}", `{"paused":true}`},
	"deleteWebhook":  {owner, "DELETE /webhooks/{webhook}", ""},
	"listDeliveries": {owner, "GET /webhooks/{webhook}/deliveries", ""},
	"redeliver":      {owner, "POST /deliveries/{delivery}/redeliver", ""},

	"getTracker":        {owner, "GET /boards/{board}/tracker", ""},
	"connectTracker":    {owner, "PUT /boards/{board}/tracker", `{"repository":"` + fakegithub.Repository + `","token":"` + fakegithub.Token + `","open_column_id":{column},"closed_column_id":{doneColumn}}`},
	"editTracker":       {owner, "PATCH /boards/{board}/tracker", `{"open_column_id":{column}}`},
	"disconnectTracker": {owner, "DELETE /boards/{board}/tracker", ""},
	"syncTracker":       {owner, "POST /boards/{board}/tracker/sync", ""},
	"getCardIssue":      {viewer, "GET /cards/{card}/issue", ""},

	"importBoard":             {signedIn, "POST /imports", `{"lists":[],"cards":[]}`},
	"importBoardWithProgress": {signedIn, "POST /imports/stream", `{"lists":[],"cards":[]}`},
	"previewImport":           {signedIn, "POST /imports/preview", `{"lists":[],"cards":[]}`},
	"exportBoard":             {viewer, "GET /boards/{board}/export", ""},
	"createSampleBoard":       {signedIn, "POST /boards/sample", ""},
}

// A forgotten check in SQL would fail open, so a new operation must be added to the table above.
func TestEveryOperationHasAnAccessRule(t *testing.T) {
	t.Parallel()
	documented, tested := map[string]string{}, map[string]string{}
	for route, operation := range documentedOperations(t) {
		documented[operation.ID] = routeShape(route)
	}
	for id, rule := range accessByOperation {
		tested[id] = routeShape(rule.request)
	}
	testkit.Equal(t, "operations", tested, documented)
}

func routeShape(route string) string {
	route, _, _ = strings.Cut(route, "?")
	return placeholder.ReplaceAllString(route, "{}")
}

func TestEveryOperationByEveryRole(t *testing.T) {
	t.Parallel()
	for name, caller := range map[string]rank{
		"anonymous": anyone, "outsider": signedIn, "viewer": viewer, "editor": editor, "owner": owner, "admin": admin,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			provider := testkit.StartProvider(t)
			app := testkit.Start(t, fakegithub.Start(t).Configure, provider.Configure)
			bystander := app.Admin("Bystander")
			userID := app.User("Caller").ID
			app.SQL.Exec("UPDATE users SET is_admin = $2 WHERE id = $1", userID, caller == admin)

			for _, id := range slices.Sorted(maps.Keys(accessByOperation)) {
				rule := accessByOperation[id]
				client := app.SignIn("caller@example.com", testkit.Password)
				cookie := client.Cookie
				if id == "finishSignOn" {
					trip := provider.Visit(client, JSON{"connect": JSON{"email": client.Email, "password": testkit.Password}}, JSON{"sub": "caller"})
					cookie, rule.body = trip.Cookie, strings.NewReplacer("{code}", trip.Answer.Code, "{state}", trip.Answer.State).Replace(rule.body)
				}
				client = client.With("Cookie", cookie.Name+"="+cookie.Value)
				if caller == anyone {
					client.Token = ""
				}
				fill := newWorld(app, bystander, userID, caller)
				before := fingerprint(app)
				reply := client.Do(fill(rule.request), []byte(fill(rule.body)))

				if status, code := refusal(caller, rule.needs); status == 0 {
					reply.OK()
				} else {
					reply.Refused(status, code)
					testkit.Equal(t, "boards after a refused "+id, fingerprint(app), before)
				}
				if onBoard := caller >= viewer && caller <= owner; !onBoard && strings.Contains(string(reply.Body), "Secret") {
					t.Errorf("%s shows what is on a stranger's board: %s", id, reply.Body)
				}
			}
		})
	}
}

// refusal returns 0 if the caller is allowed.
func refusal(caller, needs rank) (status int, code string) {
	switch {
	case needs == anyone, needs == caller:
		return 0, ""
	case caller == anyone:
		return http.StatusUnauthorized, "unauthenticated"
	case needs == signedIn:
		return 0, ""
	case needs == admin:
		return http.StatusForbidden, "forbidden"
	case caller == signedIn, caller == admin:
		return http.StatusNotFound, "not_found"
	case caller < needs:
		return http.StatusForbidden, "forbidden"
	}
	return 0, ""
}

func TestAReadTokenCanCallOnlyWhatReads(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	fill := newWorld(app, maker, caller.ID, owner)
	caller.Token = testkit.Call[account.CreatedToken](caller, "POST /tokens", JSON{"name": "Reader", "scope": "read"}).Secret

	for _, rule := range accessByOperation {
		switch {
		case rule.needs == anyone:
		case strings.HasPrefix(rule.request, "GET "):
			caller.Do(fill(rule.request), nil).OK()
		default:
			caller.Do(fill(rule.request), []byte(fill(rule.body))).Refused(http.StatusForbidden, "read_only")
		}
	}
}

func TestAWriteTokenCannotChangeAccounts(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	maker, caller := app.Admin("Bystander"), app.Admin("Caller")
	fill := newWorld(app, maker, caller.ID, owner)
	caller.Token = testkit.Call[account.CreatedToken](caller, "POST /tokens", JSON{"name": "Writer", "scope": "write"}).Secret

	for id, rule := range accessByOperation {
		own := slices.Contains([]string{"editMe", "changePassword", "createToken", "deleteToken", "acceptInvitation"}, id)
		if own || rule.needs == admin && !strings.HasPrefix(rule.request, "GET ") {
			caller.Do(fill(rule.request), []byte(fill(rule.body))).Refused(http.StatusForbidden, "forbidden")
		}
	}
}
