package client

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// longestSilence is well past the 20 seconds between heartbeats.
const longestSilence = 45 * time.Second

type socketFrame struct {
	Type string `json:"type"`
	From int64  `json:"from"`
	Rev  int64  `json:"rev"`
}

// FollowBoard gives a board, and gives it again after each change. Changes that come quickly are merged.
// Once it has begun, it reconnects for as long as it takes. It ends with an error when ctx does, or when the
// server refuses the token or the board.
func (l *Laneway) FollowBoard(ctx context.Context, id int64) iter.Seq2[*LiveBoard, error] {
	return func(yield func(*LiveBoard, error) bool) {
		held := &boardCopy{api: l, id: id}
		begun := false
		for failures := 1; ; failures++ {
			err := held.follow(ctx, func(board *LiveBoard) bool {
				begun, failures = true, 1
				return yield(board, nil)
			})
			if err == nil {
				return
			}
			// The API says more plainly than a closed socket whether there is any use in going on.
			if _, refusal := OK(l.GetBoardWithResponse(ctx, id)); isFinal(refusal) {
				err = refusal
			} else if begun || refusal == nil && failures < maxAttempts {
				err = pause(ctx, backoff(failures))
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

func isFinal(err error) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && slices.Contains([]int64{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, problem.Status) && problem.Code != ""
}

// follow lasts for one connection, and returns nil once show has had enough.
func (b *boardCopy) follow(ctx context.Context, show func(*LiveBoard) bool) error {
	socket, err := b.subscribe(ctx)
	if err != nil {
		return err
	}
	defer socket.CloseNow() //nolint:errcheck // it may be closed already
	for told := int64(0); ; {
		frame, err := readFrame(ctx, socket)
		if err != nil {
			return err
		}
		var boardChanged bool
		switch frame.Type {
		case "subscribed", "reload":
			boardChanged = true
		case "changed":
			boardChanged = frame.From != told
		case "heartbeat":
			boardChanged = frame.Rev != told
		case "error", "unsubscribed", "rate_limited":
			return fmt.Errorf("the socket answered %s", frame.Type)
		default:
			continue
		}
		if told = frame.Rev; !boardChanged && told <= b.rev {
			continue
		}
		// Cards come first, so that the board has every column that they name.
		if err = b.readCards(ctx); err == nil && boardChanged {
			err = b.readBoard(ctx)
		}
		if err != nil || !show(b.snapshot()) {
			return err
		}
	}
}

func (b *boardCopy) subscribe(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, longestSilence)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, b.api.server+"/api/v1/ws", &websocket.DialOptions{HTTPClient: b.api.socketClient}) //nolint:bodyclose // Dial does
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	for _, frame := range []map[string]any{{"type": "auth", "token": b.api.token}, {"type": "subscribe", "board_id": b.id}} {
		if err := wsjson.Write(ctx, socket, frame); err != nil {
			return nil, errors.Join(err, socket.CloseNow())
		}
	}
	return socket, nil
}

func readFrame(ctx context.Context, socket *websocket.Conn) (frame socketFrame, err error) {
	ctx, cancel := context.WithTimeout(ctx, longestSilence)
	defer cancel()
	err = wsjson.Read(ctx, socket, &frame)
	return frame, err
}
