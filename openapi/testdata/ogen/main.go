package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"

	"program/api"
)

type token struct{ api.SecuritySource }

func (token) Bearer(context.Context, api.OperationName) (api.Bearer, error) {
	return api.Bearer{Token: os.Getenv("LANEWAY_TOKEN")}, nil
}

func main() {
	ctx, client := context.Background(), must(api.NewClient(os.Getenv("LANEWAY_URL"), token{}))
	id, label := must(strconv.ParseInt(os.Args[1], 10, 64)), must(strconv.ParseInt(os.Args[2], 10, 64))

	board := must(client.GetBoard(ctx, api.GetBoardParams{ID: id})).(*api.Board)
	card := &api.NewCard{Title: "Generated", LabelIds: []int64{label}}
	card.Estimate.SetTo(3)
	created := must(client.CreateCard(ctx, card, api.CreateCardParams{ID: board.Columns[0].ID})).(*api.CardDetailHeaders)

	var patch api.CardPatch
	patch.Estimate.SetToNull()
	must(client.EditCard(ctx, &patch, api.EditCardParams{ID: created.Response.ID}))

	for _, card := range must(client.ListBoardCards(ctx, api.ListBoardCardsParams{ID: id, Label: os.Args[2:]})).(*api.CardList).Cards {
		fmt.Println(card.Title)
	}
	fmt.Println(must(client.GetCard(ctx, api.GetCardParams{ID: 999})).(*api.GetCardNotFound).Code)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
