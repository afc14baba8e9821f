package audit

import "fmt"

// predicates has what follows the actor's name, for each subject. One that gives nothing leaves the entry to anyChange.
var predicates = map[string]func(wording) string{
	"account": account, "second_factor": secondFactor, "identity": identity, "token": token, "invitation": invitation, "reset_link": resetLink,
	"team": team, "team_member": teamMember, "team_grant": teamGrant, "board": board, "member": member, "open_board": openBoard,
	"public_link": publicLink, "analyst": analyst, "settings": settings, "backup": backup,
}

func account(w wording) string {
	switch {
	case w.did("added"):
		return "made " + either(w.is("is_admin"), "an admin's account", "an account") + " for " + w.user() + ", with the address " + w.text("email")
	case w.did("removed"):
		return "deleted " + w.their("account") + ", which had the address " + w.text("email")
	}
	return list([]string{
		when(w.changed("name"), either(w.bySelf(), "changed their name"+w.fromTo("name"), "renamed "+w.was("name")+" to "+w.user())),
		when(w.changed("email"), "changed "+w.their("address")+w.fromTo("email")),
		when(w.changed("password"), either(w.is("has_password"), either(w.bySelf(), "changed ", "reset "), "removed ")+w.their("password")),
		when(w.changed("is_admin"), either(w.is("is_admin"), w.made("an admin"), "removed "+w.their("admin rights"))),
		when(w.changed("is_guest"), w.made(either(w.is("is_guest"), "a guest", "a colleague instead of a guest"))),
		when(w.changed("active"), either(w.is("active"), "reactivated ", "deactivated ")+w.their("account")),
	})
}

func secondFactor(w wording) string {
	left, _ := w.Details["recovery_codes_left"].(float64)
	before, _ := w.Previous["recovery_codes_left"].(float64)
	switch {
	case w.did("added"):
		return "turned on " + w.their("one-time codes")
	case w.did("removed"):
		return either(w.bySelf(), "turned off ", "reset ") + w.their("one-time codes")
	case w.changed("key"):
		return "set up " + w.their("one-time codes") + " afresh"
	case left < before:
		return fmt.Sprintf("used one of %s, leaving %v", w.their("recovery codes"), left)
	}
	return "replaced " + w.their("recovery codes")
}

func identity(w wording) string {
	switch {
	case w.did("added"):
		return "connected " + w.their("account") + " to single sign-on at " + w.text("issuer")
	case w.did("removed"):
		return "disconnected " + w.their("account") + " from single sign-on at " + w.text("issuer")
	}
	return ""
}

func token(w wording) string {
	isFeed := w.text("scope") == "calendar"
	name := either(isFeed, "calendar feed ", "API token ") + quote(w.text("name"))
	switch {
	case w.did("removed"):
		return "revoked " + w.their(name)
	case !w.did("added"):
		return ""
	case isFeed:
		return "made the " + name
	}
	names, _ := w.Details["board_names"].([]any)
	var boards []string
	for _, name := range names {
		boards = append(boards, quote(fmt.Sprint(name)))
	}
	reach := either(w.Details["board_ids"] == nil, "all their boards", either(boards == nil, "no board", list(boards)))
	return "made the " + name + when(!w.bySelf(), " for "+w.user()) + ", which can " + either(w.text("scope") == "read", "read ", "read and change ") + reach
}

func invitation(w wording) string {
	places := list([]string{when(w.BoardName != nil, w.board()+" as "+w.text("role")), when(w.TeamName != nil, w.team()+when(w.is("maintainer"), " as a maintainer"))})
	what := either(w.is("is_guest"), " a guest's invitation", " an invitation") +
		when(w.text("email") != "", " for "+w.text("email")) + when(places != "", " to "+places)
	switch {
	case w.did("added"):
		return "made" + what + when(w.text("email") == "", ", for whoever has its link")
	case w.did("used"):
		return "accepted" + what
	case w.did("removed"):
		return "withdrew" + what
	}
	return either(w.changed("expires_at"), "renewed", "changed") + what
}

func resetLink(w wording) string {
	what := " a reset link for " + w.their("account")
	return when(w.did("added"), "made"+what) + when(w.did("used"), "used"+what) + when(w.did("removed"), "ended"+what)
}

func team(w wording) string {
	switch {
	case w.did("added"):
		return "created " + w.team()
	case w.did("removed"):
		return "deleted " + w.team() + ", and so its access to boards"
	}
	group := w.text("provider_group")
	return list([]string{
		when(w.changed("name"), "renamed the team "+quote(w.was("name"))+" to "+quote(w.text("name"))),
		when(w.changed("provider_group"), either(group == "",
			"stopped filling "+w.team()+" from the provider", "let the provider's group "+quote(group)+" fill "+w.team())),
	})
}

func teamMember(w wording) string {
	switch {
	case w.did("added"):
		return either(w.bySelf(), "joined ", "added "+w.user()+" to ") + w.team() + when(w.is("maintainer"), " as a maintainer")
	case w.did("removed"):
		return either(w.bySelf(), "left ", "took "+w.user()+" off ") + w.team()
	case w.changed("maintainer"):
		return w.made(either(w.is("maintainer"), "a maintainer", "an ordinary member")) + " of " + w.team()
	}
	return when(!w.is("from_provider"), "kept "+w.user()+" on "+w.team()+", whatever the provider's group says")
}

func teamGrant(w wording) string {
	switch {
	case w.did("added"):
		return "added " + w.team() + " to " + w.board() + " as " + w.text("role")
	case w.did("removed"):
		return "took " + w.team() + " off " + w.board()
	}
	return "changed the role of " + w.team() + " on " + w.board() + w.fromTo("role")
}

func board(w wording) string {
	switch {
	case w.did("added"):
		return "created the board " + w.board()
	case w.did("removed"):
		return "deleted the board " + w.board()
	}
	return "renamed the board " + quote(w.was("name")) + " to " + w.board()
}

// member words a removal as that of a role, since the person may still be on the board through a team.
func member(w wording) string {
	switch {
	case w.did("added"):
		return either(w.bySelf(), "joined ", "added "+w.user()+" to ") + w.board() + " as " + w.text("role")
	case w.did("removed"):
		return either(w.bySelf(), "gave up ", "removed ") + w.their("role") + " as " + w.text("role") + " on " + w.board()
	}
	return "changed " + w.their("role") + " on " + w.board() + w.fromTo("role")
}

func openBoard(w wording) string {
	switch {
	case w.did("added"):
		return "opened " + w.board() + " to colleagues, who can join as " + w.text("role")
	case w.did("removed"):
		return "made " + w.board() + " private"
	}
	return "changed the role in which colleagues join " + w.board() + w.fromTo("role")
}

func publicLink(w wording) string {
	return when(w.did("added"), "made a public link to "+w.board()) + when(w.did("removed"), "revoked the public link to "+w.board())
}

func analyst(w wording) string {
	login, boards := "the analyst login "+quote(w.text("login")), w.their("boards")
	return when(w.did("added"), "let "+login+" read "+boards) + when(w.did("removed"), "stopped "+login+" from reading "+boards)
}

func settings(w wording) string {
	return list([]string{
		when(w.changed("require_second_factor"), either(w.is("require_second_factor"), "required", "stopped requiring")+" one-time codes"),
		when(w.changed("owners_invite_guests"), either(w.is("owners_invite_guests"), "let", "stopped letting")+" board owners invite guests"),
		when(w.changed("public_links"), either(w.is("public_links"), "allowed", "forbade")+" public links"),
	})
}

func backup(wording) string {
	return "restored a backup, which undid every change since it was made, and dropped their entries from this log"
}
