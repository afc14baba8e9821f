// Example adds a card to a board, and then prints every card that changes there.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"example.com/laneway/openapi/client"
)

func main() {
	ctx, server, token := context.Background(), os.Getenv("LANEWAY_URL"), os.Getenv("LANEWAY_TOKEN")
	boardID := must(strconv.ParseInt(os.Args[1], 10, 64))
	api := must(client.NewClientWithResponses(server, client.WithToken(token)))

	board := must(api.GetBoardWithResponse(ctx, boardID))
	if board.JSON200 == nil {
		log.Fatalf("%s", board.Body)
	}
	must(api.CreateCardWithResponse(ctx, board.JSON200.Columns[0].ID, nil, client.NewCard{Title: "Hello from Go"}))

	socket, _, err := websocket.Dial(ctx, server+"/api/v1/ws", nil)
	check(err)
	socket.SetReadLimit(-1)
	check(wsjson.Write(ctx, socket, map[string]any{"type": "auth", "token": token}))
	check(wsjson.Write(ctx, socket, map[string]any{"type": "subscribe", "board_id": boardID, "deltas": true}))
	for {
		var frame struct {
			Type  string        `json:"type"`
			Cards []client.Card `json:"cards"`
		}
		check(wsjson.Read(ctx, socket, &frame))
		if frame.Type == "subscribed" {
			fmt.Println("Following", board.JSON200.Name)
		}
		for _, card := range frame.Cards {
			fmt.Printf("#%d %s is in column %d\n", card.Number, card.Title, card.ColumnID)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
