package transfer

import (
	"context"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
)

func (l *loader) keys(ctx context.Context) error {
	own, others := l.board.WantedKeys()
	key, err := l.q.ImportKeys(ctx, dbgen.ImportKeysParams{BoardID: l.boardID, Own: own, Others: others})
	if err == nil && len(own) > 0 && key != own[0] {
		warnOfKey(l.board, own[0], key)
	}
	return err
}

// previewKey cannot name the key that the board would get instead, since that may be taken meanwhile.
func previewKey(ctx context.Context, q *dbgen.Queries, board *draft.Board) error {
	own, _ := board.WantedKeys()
	if len(own) == 0 {
		return nil
	}
	taken, err := q.ImportKeyIsTaken(ctx, own[0])
	if taken {
		warnOfKey(board, own[0], "another")
	}
	return err
}

func warnOfKey(board *draft.Board, wanted, instead string) {
	board.Warnings.Add("The key " + wanted + " is or was in use here, so the board gets " + instead + ". " +
		"To bring a board that you imported before up to date, import a newer export into it.")
}
