package transfer

import (
	"context"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/dbgen"
)

// knownCards ties the keys of files' cards to the board's.
type knownCards struct {
	ids    map[string]int64
	keys   map[int64]string
	gone   map[string]bool // they have been deleted, or moved to another board
	absent map[string]bool // from this file
}

func (k knownCards) add(key string, id int64) { k.ids[key], k.keys[id] = id, key }

func (u *update) findCards(ctx context.Context, q *dbgen.Queries) error {
	rows, err := q.ReimportKeys(ctx, u.boardID)
	if err != nil {
		return err
	}
	u.known = knownCards{make(map[string]int64, len(rows)), make(map[int64]string, len(rows)), map[string]bool{}, map[string]bool{}}
	for _, row := range rows {
		if u.known.add(row.Key, row.CardID); row.OnBoard {
			u.known.absent[row.Key] = true
		} else {
			u.known.gone[row.Key] = true
		}
	}
	var unknown []int
	for i, key := range u.source.Keys {
		if u.known.ids[key] == 0 {
			unknown = append(unknown, i)
		}
		delete(u.known.absent, key)
	}
	u.report.Absent = len(u.known.absent)
	if len(unknown) == 0 {
		return nil
	}
	return u.adopt(ctx, q, unknown)
}

// adopt finds cards of the file among those whose own file is not remembered: by old key, by number and age, or else by title.
func (u *update) adopt(ctx context.Context, q *dbgen.Queries, unknown []int) error {
	rows, err := q.ReimportUnremembered(ctx, u.boardID)
	if err != nil {
		return err
	}
	clue := func(key string, hasID bool, number int64, title string) string {
		if key != "" {
			return "key " + strings.ToLower(key)
		} else if hasID {
			return "number " + strconv.FormatInt(number, 10)
		}
		return "title " + title
	}
	hasIDs, byClue := u.board.Cards[unknown[0]].SourceID != "", map[string][]dbgen.ReimportUnrememberedRow{}
	for _, row := range rows {
		own := clue(row.OldKey, hasIDs, row.Number, row.FirstTitle)
		byClue[own] = append(byClue[own], row)
	}
	for _, i := range unknown {
		card := &u.board.Cards[i]
		own := clue(card.Key, hasIDs, card.Number, card.Title)
		// Another board's cards have the same numbers.
		if found := byClue[own]; len(found) > 0 && (card.Key != "" || !hasIDs || card.CreatedAt.Sub(found[0].CreatedAt).Abs() < time.Minute) {
			u.known.add(u.source.Keys[i], found[0].ID)
			byClue[own] = found[1:]
		}
	}
	return nil
}
