// Example adds a card to a board, lists the board's cards, and then prints its columns after each change.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"example.com/laneway/openapi/client"
)

func main() {
	ctx, id := context.Background(), must(strconv.ParseInt(os.Args[1], 10, 64))
	api := must(client.New(os.Getenv("LANEWAY_URL"), os.Getenv("LANEWAY_TOKEN")))

	board := must(client.OK(api.GetBoardWithResponse(ctx, id)))
	must(client.Created(api.CreateCardWithResponse(ctx, board.Columns[0].ID, nil, client.NewCard{Title: "Hello"})))

	for page, err := range client.Pages(func(cursor *string) (*client.ListBoardCardsResponse, error) {
		return api.ListBoardCardsWithResponse(ctx, id, &client.ListBoardCardsParams{Cursor: cursor})
	}) {
		for _, card := range must(page, err).Cards {
			fmt.Println(card.Key, card.Title)
		}
	}

	for live, err := range api.FollowBoard(ctx, id) {
		for _, column := range must(live, err).Columns {
			if cards := live.Cards[column.ID]; len(cards) > 0 {
				fmt.Printf("%s has %d, from %s. ", column.Name, column.Count, cards[0].Title)
			}
		}
		fmt.Println()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
