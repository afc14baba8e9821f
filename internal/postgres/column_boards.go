package postgres

import (
	"sync"
	"time"
)

// columnBoards saves most moves and new cards the query that finds their boards. A column never changes board, and a card that
// moves into it seldom comes from another board or has a parent there. When one does, the database stops the write,
// and that board's moves are looked up from then on. All is forgotten each minute, which bounds the memory.
type columnBoards struct {
	mu      sync.Mutex
	boards  map[columnUse]int64
	linked  map[int64]bool // boards on which a move has reached another
	expires time.Time
}

// A columnUse has the actor in it, so that only someone who could see the board gets into its queue.
type columnUse struct{ actor, column int64 }

// columnUseOf tells whether a write moves one card to a column, or is a brief one that makes a card there.
func columnUseOf(t Touches) (columnUse, bool) {
	use := columnUse{t.Actor, t.idIn("columns")}
	isMove := !t.Trees && len(t.Rows) == 2 && t.Rows[0].Table == "cards"
	return use, use.column != 0 && (isMove || t.Brief)
}

// guess returns the boards that a write will probably need, or nil.
func (c *columnBoards) guess(use columnUse) []int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expire()
	if board, known := c.boards[use]; known && !c.linked[board] {
		return []int64{board}
	}
	return nil
}

// learn takes the boards that a write needed.
func (c *columnBoards) learn(use columnUse, boards []int64, succeeded bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expire()
	switch {
	case len(boards) > 1:
		for _, board := range boards {
			c.linked[board] = true
		}
	case len(boards) == 1 && succeeded:
		c.boards[use] = boards[0]
	default:
		delete(c.boards, use)
	}
}

func (c *columnBoards) expire() {
	if now := time.Now(); now.After(c.expires) {
		c.boards, c.linked, c.expires = map[columnUse]int64{}, map[int64]bool{}, now.Add(time.Minute)
	}
}
