package draft

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/cardfield"
)

// What one import may hold.
const (
	MaxFileBytes = 200 << 20
	MaxCards     = 250_000
	MaxItems     = 2_000_000 // cards, moves, comments and all the rest
)

// The schema's limits.
const (
	MaxColumns          = 1000
	MaxLabels           = 1000
	MaxFields           = 50
	MaxOptions          = 1000
	MaxDocuments        = 5000
	maxBoardDescription = 500
	MaxName             = 200
	MaxEstimate         = 1_000_000
	MaxTitle            = 1000
	maxComment          = 65_536
	MaxCardNumber       = 1 << 40 // leaves room to count on, exactly, in JavaScript
)

// Fit changes whatever the database would refuse, and warns of each change.
func (b *Board) Fit(now time.Time) error {
	b.Name = b.fitName("board", b.Name)
	b.fitDescription()
	for i := range b.Columns {
		b.Columns[i].Name = b.fitName("column", b.Columns[i].Name)
	}
	b.fitLabels()
	switch {
	case len(b.Columns) > MaxColumns:
		return Unreadable("The file has %d columns, and a board can have %d.", len(b.Columns), MaxColumns)
	case len(b.Labels) > MaxLabels:
		return Unreadable("The file has %d labels, and a board can have %d.", len(b.Labels), MaxLabels)
	}
	for card, hasText := range b.everyCard {
		err := b.WithTexts(card, func() {
			if hasText {
				b.fitText(card)
			}
			b.fitComments(card)
		})
		if err != nil {
			return err
		}
		b.fitTimes(card, now)
		b.fitDetails(card)
	}
	b.fitNumbers()
	b.fitTree()
	b.fitLinks()
	b.fitDocuments()
	b.fitTemplates()
	for i := range b.Attachments {
		b.Attachments[i].By.Name = fitPerson(b.Attachments[i].By.Name)
	}
	return nil
}

// everyCard yields present and former cards, each with whether it has a text to check.
func (b *Board) everyCard(yield func(*Card, bool) bool) {
	for i := range b.Cards {
		if !yield(&b.Cards[i], true) {
			return
		}
	}
	for i := range b.FormerCards {
		if !yield(&b.FormerCards[i].Card, b.FormerCards[i].TakenBy != nil) {
			return
		}
	}
}

func (b *Board) fitDescription() {
	whole := b.dropNULs("board", b.Name, b.Description)
	if b.Description = Shorten(whole, maxBoardDescription); b.Description != whole {
		b.Warnings.AddFor("board", b.Name, "The board's description was shortened to 500 characters.")
	}
}

func (b *Board) fitName(noun, name string) string {
	name = b.dropNULs(noun, name, name)
	if strings.TrimSpace(name) == "" {
		name = "Untitled"
		b.Warnings.AddFor(noun, name, "Blank names became “Untitled”.")
	}
	short := Shorten(name, MaxName)
	if short != name {
		b.Warnings.AddFor(noun, name, "Names were cut to 200 characters.")
	}
	return short
}

func (b *Board) dropNULs(noun, name, text string) string {
	clean := withoutNULs(text)
	if clean != text {
		b.Warnings.AddFor(noun, name, "NUL characters were removed, since they cannot be stored.")
	}
	return clean
}

func (b *Board) fitLabels() {
	var kept []Label
	byName, merged := map[string]int{}, make([]int, len(b.Labels))
	for i, label := range b.Labels {
		label.Name = b.fitName("label", label.Name)
		key := folded(label.Name)
		if _, taken := byName[key]; taken {
			b.Warnings.AddFor("label", label.Name, "Labels with the same name were merged.")
		} else {
			byName[key], kept = len(kept), append(kept, label)
		}
		merged[i] = byName[key]
	}
	b.Labels, b.FittedLabels = kept, merged

	for card := range b.everyCard {
		labels := card.Labels
		for j, label := range labels {
			labels[j] = merged[label]
		}
		slices.Sort(labels)
		card.Labels = slices.Compact(labels)
	}
}

func (b *Board) fitText(card *Card) {
	card.Title = b.dropNULs("card", card.Title, card.Title)
	if strings.TrimSpace(card.Title) == "" {
		card.Title = "Untitled"
		b.Warnings.AddFor("card", card.Title, "Blank titles became “Untitled”.")
	}
	if short := Shorten(card.Title, MaxTitle); short != card.Title {
		card.Title, card.Description = short, Paragraphs(Literal(card.Title), card.Description)
		b.Warnings.AddFor("card", card.Title, "Titles were cut to 1,000 characters, and are kept whole in the description.")
	}
	card.Description = b.fitMarkdown("card", card.Title, card.Description)
}

func (b *Board) fitDetails(card *Card) {
	if key := oneLine(card.Key); key != "" {
		card.Key = b.fitName("card", key)
	} else {
		card.Key = ""
	}
	card.BlockedReason = b.dropNULs("card", card.Title, card.BlockedReason)
	for i := range card.Assignees {
		card.Assignees[i].Name = fitPerson(card.Assignees[i].Name)
	}
}

func (b *Board) fitDocuments() {
	for i := range b.Notes {
		note := &b.Notes[i]
		note.Title = b.fitName("note", note.Title)
		note.Body = b.fitMarkdown("note", note.Title, note.Body)
	}
	for i := range b.Canvases {
		b.Canvases[i].Title = b.fitName("drawing", b.Canvases[i].Title)
	}
}

func (b *Board) fitComments(card *Card) {
	kept := card.Comments[:0]
	for _, comment := range card.Comments {
		body := b.dropNULs("comment", comment.Body, comment.Body)
		comment.Body = Shorten(body, maxComment)
		if comment.Body != body {
			b.Warnings.AddFor("comment", body, "Comments were cut to 65,536 characters.")
		}
		// The fences of a code block take room too.
		comment.Body = Shorten(b.fitMarkdown("comment", body, comment.Body), maxComment)
		if strings.TrimSpace(comment.Body) == "" {
			b.Warnings.Add("Blank comments were left out.")
			continue
		}
		comment.By.Name = fitPerson(comment.By.Name)
		kept = append(kept, comment)
	}
	card.Comments = kept
	for i := range card.Visits {
		card.Visits[i].By.Name = fitPerson(card.Visits[i].By.Name)
	}
}

func fitPerson(name string) string { return Shorten(withoutNULs(name), MaxName) }

func (b *Board) fitDate(card *Card, kind string, date *string) *string {
	if day := cardfield.ParseDate(date); date != nil && (day == nil || day.Year() < 1900) {
		b.Warnings.AddFor("card", card.Title, kind+" dates outside the years 1900 to 9999 were left out.")
		return nil
	}
	return date
}

// fitTimes keeps history in the past, so that whatever happens next comes after it.
func (b *Board) fitTimes(card *Card, now time.Time) {
	card.StartDate, card.DueDate = b.fitDate(card, "Start", card.StartDate), b.fitDate(card, "Due", card.DueDate)

	if card.ChangedAt.After(now.Add(24 * time.Hour)) { // further than a wrong time zone explains
		card.ChangedAt = time.Time{}
	}

	future := false
	clamp := func(at *time.Time) {
		if at != nil && at.After(now) {
			*at, future = now, true
		}
	}
	clamp(&card.CreatedAt)
	for i := range card.Visits {
		clamp(&card.Visits[i].EnteredAt)
		clamp(card.Visits[i].LeftAt)
	}
	for i := range card.Comments {
		if comment := &card.Comments[i]; comment.CreatedAt.After(now) {
			comment.StatedAt = cmp.Or(comment.StatedAt, comment.CreatedAt)
			clamp(&comment.CreatedAt)
		}
	}
	if future {
		b.Warnings.AddFor("card", card.Title, "History dated in the future was set to the time of the import.")
	}
}

func (b *Board) fitNumbers() {
	taken, last := make(map[int64]bool, len(b.Cards)), min(max(b.LastNumber, 0), MaxCardNumber)
	for i := range b.Cards {
		card := &b.Cards[i]
		if card.Number != 0 && (card.Number < 0 || card.Number > MaxCardNumber || taken[card.Number]) {
			card.Number = 0
			b.Warnings.AddFor("card", card.Title, "Card numbers that were taken or out of range were replaced.")
		}
		taken[card.Number], last = true, max(last, card.Number)
	}
	for i := range b.Cards {
		if b.Cards[i].Number == 0 {
			last++
			b.Cards[i].Number = last
		}
	}
	b.LastNumber = last
}
