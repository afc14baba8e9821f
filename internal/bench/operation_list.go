package main

// An operation is one way to use one of the API's.
type operation struct {
	id string
	// request is "/path" for a GET, and otherwise "METHOD /path body". A word in braces is filled in by operations.sql,
	// but {n} is new each time, and {createCard.id} is from the latest reply to that operation.
	request string
	// grows says why the cost follows the size. Without a reason, the operation has a target.
	grows string
}

const (
	comesWhole   = "the list comes whole"
	countsCards  = "it counts its matches"
	everyBoard   = "it asks each board"
	everyMember  = "its reply has each member"
	touchesCards = "it reaches each card"
)

// untimed has the operations that are not timed, by the reason.
var untimed = map[string]string{
	"one image, by its key": "getAttachmentThumbnail getPublicImage getPicture setMyPicture removeMyPicture",
	"it needs a repository": "getTracker getCardIssue connectTracker editTracker disconnectTracker syncTracker",
	"it needs another server": `startSignOn finishSignOn fetchPlankaBoard fetchTrelloFiles testWebhook redeliver
		sendTestMail forgotPassword unsubscribe`,
	"it is about one account's credentials, and mostly waits for a hash that is meant to be slow": `register login loginWithCode refresh logout
		changePassword createResetLink previewResetLink resetPassword endSession endOtherSessions
		createSecondFactorKey setSecondFactor removeSecondFactor replaceRecoveryCodes resetSecondFactor`,
	"it follows the size of a file, which the scenario import times": `importBoard importBoardWithProgress previewImport
		updateBoardFromFile updateBoardFromFileWithProgress previewBoardUpdate`,
	"it is done once for a person, and cannot be undone": `createSampleBoard previewInvitation acceptInvitation
		claimImportedName matchImportedPeople handOverBoards`,
}

var reads = []operation{
	// A board
	{"viewBoard", "/boards/{board}/view", ""},
	{"viewBoard", "/boards/{board}/view?sort=due", ""},
	{"viewBoard", "/boards/{board}/view?sort=priority", ""},
	{"viewBoard", "/boards/{board}/view?q=qz", ""},
	{"viewBoard", "/boards/{board}/view?q=ze", ""},
	{"viewBoard", "/boards/{board}/view?q=in", countsCards},
	{"viewBoard", "/boards/{board}/view?q=in&count_up_to=100", ""},
	{"viewBoard", "/boards/{board}/view?q=e&count_up_to=100&sort=due", ""},
	{"viewBoard", "/boards/{board}/view?q=j&count_up_to=100", ""},
	{"getCardsByID", "/boards/{board}/cards?ids={card}&q=in&count_up_to=100", ""},
	{"listBoardCards", "/boards/{board}/list?q=in", ""},
	{"viewBoard", "/boards/{board}/view?assignee=me", countsCards},
	{"viewBoard", "/boards/{board}/view?due=week", ""},
	{"getBoard", "/boards/{board}", comesWhole},
	{"listColumnCards", "/columns/{done}/cards", ""},
	{"listColumnCards", "/columns/{todo}/cards?sort=created", ""},
	{"listBoardCards", "/boards/{board}/list", ""},
	{"listBoardCards", "/boards/{board}/list?sort=-updated&descriptions=true", ""},
	{"getCardsByID", "/boards/{board}/cards?ids={card},{epic}", ""},
	{"getCardsByID", "/boards/{board}/cards?limit=0&lanes=assignee", countsCards},
	{"viewCalendar", "/boards/{board}/calendar?from={from}&to={to}", ""},
	{"listTimelineCards", "/boards/{board}/timeline?from={from}&to={to}", ""},
	{"listArchivedCards", "/boards/{board}/archive", ""},
	{"listArchivedCards", "/boards/{board}/archive?q=qz", ""},
	{"listTakenCards", "/boards/{board}/taken-cards", ""},
	{"listActivity", "/boards/{board}/activity", ""},
	{"listActivity", "/boards/{board}/activity?type=card.commented", ""},
	{"listActivity", "/boards/{board}/activity?actor={colleague}", ""},
	{"listChangedCards", "/boards/{board}/changes?since=0", ""},
	{"listMembers", "/boards/{board}/members", ""},
	{"listMembers", "/boards/{board}/members?q=member", ""},
	{"countMemberCards", "/boards/{board}/members/{me}/card-count", countsCards},
	{"countFieldUse", "/fields/{field}/use", countsCards},
	{"countFieldOptionUse", "/field-options/{option}/use", countsCards},
	{"listBoardTeams", "/boards/{board}/teams", comesWhole},
	{"listMentionableTeams", "/boards/{board}/mentionable-teams", comesWhole},
	{"listBoardInvitations", "/boards/{board}/invitations", comesWhole},
	{"listImportedPeople", "/boards/{board}/imported-people", comesWhole},
	{"listNotes", "/boards/{board}/notes", comesWhole},
	{"listCanvases", "/boards/{board}/canvases", comesWhole},
	{"listBoardViews", "/boards/{board}/views", comesWhole},
	{"listCardTemplates", "/boards/{board}/card-templates", ""},
	{"listSchedules", "/boards/{board}/schedules", ""},
	{"previewSchedule", "/boards/{board}/schedule-dates?frequency=daily", ""},
	{"listRemovedFields", "/boards/{board}/removed-fields", ""},
	{"listRules", "/boards/{board}/rules", ""},
	{"listRuleRuns", "/rules/{rule}/log", ""},
	{"listWebhooks", "/boards/{board}/webhooks", ""},
	{"listDeliveries", "/webhooks/{webhook}/deliveries", ""},
	{"getBoardStorage", "/boards/{board}/storage", ""},
	{"getBoardWatch", "/boards/{board}/watch", ""},
	{"getPublicLink", "/boards/{board}/public-link", ""},
	{"exportBoard", "/boards/{board}/export?format=csv", touchesCards},
	{"getFlow", "/boards/{board}/flow?from={from}&to={today}", ""},
	{"getForecast", "/boards/{board}/forecast?cards=5&from={from}&to={today}", ""},
	{"getReplay", "/boards/{board}/replay", ""},
	{"listOldCards", "/boards/{board}/old-cards", ""},
	{"getPublicBoard", "/public/board", ""},
	{"listPublicCards", "/public/columns/{done}/cards", ""},
	{"getPublicCard", "/public/cards/{card}", ""},

	// A card, a note and a canvas
	{"getCard", "/cards/{card}", ""},
	{"lookUpCards", "/cards?ids={card},{epic}", ""},
	{"getCardByKey", "/keys/{key}", ""},
	{"lookUpKeys", "/keys?keys={key}", ""},
	{"listBlockers", "/blockers?ids={card}", ""},
	{"listCardHistory", "/cards/{card}/history", ""},
	{"listComments", "/cards/{card}/comments?limit=50", ""},
	{"listComments", "/cards/{card}/comments?order=latest&limit=50", ""},
	{"listChildren", "/cards/{epic}/children", ""},
	{"listCardMentions", "/cards/{card}/mentions", ""},
	{"listCardRevisions", "/cards/{card}/revisions", ""},
	{"getCardRevision", "/cards/{card}/revisions/{version}", ""},
	{"listCardAttachments", "/cards/{card}/attachments", comesWhole},
	{"listCardLinks", "/cards/{card}/links", comesWhole},
	{"listCardNotes", "/cards/{card}/notes", comesWhole},
	{"listCardPullRequests", "/cards/{card}/pull-requests", comesWhole},
	{"getCardWatch", "/cards/{card}/watch", ""},
	{"previewMove", "/cards/{card}/move-preview?board_id={otherBoard}", ""},
	{"getCardBurnUp", "/cards/{epic}/burn-up", touchesCards},
	{"getCardForecast", "/cards/{epic}/forecast", touchesCards},
	{"getAttachment", "/attachments/{attachment}", ""},
	{"getAttachmentContent", "/attachments/{attachment}/content", ""},
	{"getNote", "/notes/{note}", ""},
	{"listNoteAttachments", "/notes/{note}/attachments", comesWhole},
	{"listNoteRevisions", "/notes/{note}/revisions", ""},
	{"getNoteRevision", "/notes/{note}/revisions/{version}", ""},
	{"getCanvas", "/canvases/{canvas}", ""},
	{"getLease", "/canvases/{canvas}/lease", ""},
	{"listCanvasRevisions", "/canvases/{canvas}/revisions", ""},
	{"getCanvasRevision", "/canvases/{canvas}/revisions/{version}", ""},

	// Across boards
	{"listBoards", "/boards", comesWhole},
	{"listBoardTemplates", "/board-templates", comesWhole},
	{"listOpenBoards", "/open-boards", ""},
	{"getOpenBoard", "/open-boards/{openBoard}", ""},
	{"listMyCards", "/me/cards", ""},
	{"listAllCards", "/all-cards", everyBoard},
	{"listAllCards", "/all-cards?assignee=me&state=open&sort=due", everyBoard},
	{"listAllCardsLabels", "/all-cards/labels", everyBoard},
	{"getOverview", "/overview", everyBoard},
	{"searchCards", "/search?q=invoice&in=card,comment,note,file", ""},
	{"searchCards", "/search?q=qz&in=card,comment,note,file", ""},
	{"listViews", "/views", ""},
	{"listCalendarFeeds", "/calendar-feeds", ""},
	{"readCalendarFeed", "/calendar.ics?token=feed", everyBoard},
	{"listInbox", "/inbox", ""},
	{"listInboxGroups", "/inbox/groups", ""},
	{"listInboxGroups", "/inbox/groups?unread=true", ""},

	// People and the instance
	{"getMe", "/me", ""},
	{"getMyAccount", "/me/account", ""},
	{"getMailPreferences", "/me/mail", ""},
	{"listSessions", "/me/sessions", ""},
	{"listTokens", "/tokens", comesWhole},
	{"listInvitations", "/invitations", comesWhole},
	{"searchUsers", "/users?q=person", ""},
	{"listAccounts", "/accounts", ""},
	{"listAccounts", "/accounts?q=member-7", ""},
	{"listTeams", "/teams", ""},
	{"getTeam", "/teams/{team}", ""},
	{"listTeamBoards", "/teams/{team}/boards", ""},
	{"listTeamMembers", "/teams/{team}/members", ""},
	{"listAuditLog", "/audit-log", ""},
	{"listAuditLog", "/audit-log?user_id={colleague}", ""},
	{"listAuditLog", "/audit-log?board_id={otherBoard}", ""},
	{"listAuditLog", "/audit-log?subject=public_link", ""},
	{"listAuditLog", "/audit-log?q=operations", ""},
	{"listMails", "/mail/log", ""},
	{"listMails", "/mail/log?failed=true", ""},
	{"getMailServer", "/mail", ""},
	{"getSettings", "/settings", ""},
	{"getInstance", "/instance", ""},
	{"listTimeZones", "/time-zones", ""},
}
