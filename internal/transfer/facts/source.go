package facts

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

// A Source is a file's board, with the names by which its parts are known from one export to the next.
type Source struct {
	Keys    []string // of its cards
	Columns []string

	board   *draft.Board
	clock   string        // a digest of the board's
	files   map[int][]int // by card, the attachments whose bytes came
	numbers map[int]int64 // of those, see FileNumber
	related map[int][]int // by the card with the lower key, since a file may give such a link at either end
}

// NewSource takes a fitted board, and the indexes of the attachments whose bytes came with it.
func NewSource(board *draft.Board, present []int) *Source {
	s := &Source{board: board, clock: Digest(board.Clock), files: map[int][]int{}, numbers: map[int]int64{}, related: map[int][]int{}}
	s.Columns = distinct(len(board.Columns), func(i int) string { return cmp.Or(board.Columns[i].SourceID, strings.ToLower(board.Columns[i].Name)) })
	s.Keys = distinct(len(board.Cards), func(i int) string {
		card := &board.Cards[i]
		return cmp.Or(card.SourceID, strings.ToLower(card.Key), "\n"+card.Title)
	})
	for _, index := range present {
		if file := board.Attachments[index]; file.Card != nil {
			s.files[*file.Card], s.numbers[index] = append(s.files[*file.Card], index), FileNumber(api.FileName(file.Name), file.Size)
		}
	}
	for i := range board.Cards {
		for _, link := range board.Cards[i].Links {
			if link.Kind == draft.Related {
				low, high := i, *link.Other
				if s.Keys[high] < s.Keys[low] {
					low, high = high, low
				}
				s.related[low] = append(s.related[low], high)
			}
		}
	}
	return s
}

// distinct digests some names, and tells those that are alike apart by their order.
func distinct(count int, name func(int) string) []string {
	keys, seen := make([]string, count), make(map[string]int, count)
	for i := range keys {
		digest := Digest(name(i))
		if keys[i] = digest; seen[digest] > 0 {
			keys[i] += strconv.Itoa(seen[digest])
		}
		seen[digest]++
	}
	return keys
}

// Of states a card, whose texts must be in place.
func (s *Source) Of(index int) Facts {
	card := &s.board.Cards[index]
	stated := OfShort(card.Values)
	if !card.ChangedAt.IsZero() {
		stated[AsOf] = strconv.FormatInt(card.ChangedAt.UnixMicro(), 10) + " " + s.clock
	}
	stated[Title] = Digest(card.Title)
	stated.Set(Description, Digest(s.relinked(card.Description)))
	stated[Column] = s.Columns[card.LastVisit().Column]
	if card.LastVisit().LeftAt != nil {
		stated[Column] += archived
	}
	last := card.LastVisit()
	if kind := s.board.Columns[last.Column].Kind; (kind == "done" || kind == "dropped") && !last.EntryUnknown {
		stated[Finished] = Moment(last.EnteredAt)
	}
	if card.Parent != nil {
		stated[Parent] = s.Keys[*card.Parent]
	}
	for _, label := range card.Labels {
		stated[Named(Label, s.board.Labels[label].Name)] = Yes
	}
	for _, person := range card.Assignees {
		stated[AssigneeName(person)] = Yes
	}
	for name, value := range card.Fields {
		stated.Set(Named(Field, name), Digest(Text(value)))
	}
	for _, link := range card.Links {
		if link.Kind != draft.Related {
			stated[Name(string(link.Kind), s.Keys[*link.Other])] = Yes
		}
	}
	for _, other := range s.related[index] {
		stated[Name(string(draft.Related), s.Keys[other])] = Yes
	}
	for _, name := range s.CommentNames(card) {
		stated[name] = Yes
	}
	for _, file := range s.files[index] {
		stated[FileName(s.numbers[file])] = Yes
	}
	return stated
}

const archived = " archived"

// Place reads the value of a Column fact.
func Place(value string) (column string, isArchived bool) { return strings.CutSuffix(value, archived) }

// AssigneeName has no subject for the importer, who is the only user that a file can name.
func AssigneeName(person draft.Person) string { return Name(Assignee, person.Name) }

// Time zones differ by whole quarters of an hour.
const secondsInQuarter = 15 * 60

// CommentNames knows a comment by its text, and by the part of its time that is the same in whichever zone the file is
// written or read.
func (s *Source) CommentNames(card *draft.Card) []string {
	if len(card.Comments) == 0 {
		return nil
	}
	names := distinct(len(card.Comments), func(i int) string {
		comment := card.Comments[i]
		return strconv.FormatInt(cmp.Or(comment.StatedAt, comment.CreatedAt).Unix()%secondsInQuarter, 10) + s.relinked(comment.Body)
	})
	for i, name := range names {
		names[i] = Name(Comment, name)
	}
	return names
}

// Files lists a card's attachments.
func (s *Source) Files(card int) []int { return s.files[card] }

// FileNumber is zero for an attachment that did not come.
func (s *Source) FileNumber(attachment int) int64 { return s.numbers[attachment] }

func (s *Source) relinked(text string) string {
	return draft.Relink(text, func(place int64) int64 { return s.numbers[int(place)-1] })
}
