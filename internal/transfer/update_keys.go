package transfer

import (
	"context"
	"strings"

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

// adopt finds cards of the file among those that no file is remembered for. One that was made here is in
// the board's own exports, with its number and age. An imported one is known by its old key, or else by its title.
func (u *update) adopt(ctx context.Context, q *dbgen.Queries, unknown []int) error {
	rows, err := q.ReimportUnremembered(ctx, u.boardID)
	if err != nil {
		return err
	}
	type clue struct {
		key, title      string
		number, created int64
	}
	byClue := map[clue][]int64{}
	for _, row := range rows {
		clues := []clue{{number: row.Number, created: row.CreatedAt.Unix()}}
		if row.Imported && row.OldKey != "" {
			clues = append(clues, clue{key: strings.ToLower(row.OldKey)})
		} else if row.Imported {
			clues = append(clues, clue{title: row.FirstTitle})
		}
		for _, c := range clues {
			byClue[c] = append(byClue[c], row.ID)
		}
	}
	take := func(index int, c clue) {
		for ; len(byClue[c]) > 0 && u.known.ids[u.source.Keys[index]] == 0; byClue[c] = byClue[c][1:] {
			if id := byClue[c][0]; u.known.keys[id] == "" {
				u.known.add(u.source.Keys[index], id)
			}
		}
	}
	for _, i := range unknown {
		card := &u.board.Cards[i]
		if card.Key != "" {
			take(i, clue{key: strings.ToLower(card.Key)})
		}
		if !card.CreatedAtEstimated {
			take(i, clue{number: card.Number, created: card.CreatedAt.Unix()})
		}
	}
	for _, i := range unknown {
		if card := &u.board.Cards[i]; card.Key == "" {
			take(i, clue{title: card.Title})
		}
	}
	return nil
}
