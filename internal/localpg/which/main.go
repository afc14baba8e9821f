// Command which prints the path of a PostgreSQL program, so that the set-up
// script sees the same installation as the server.
package main

import (
	"fmt"
	"log"
	"os"

	"example.com/laneway/internal/localpg"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: which PROGRAM")
	}
	path, err := localpg.Program(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path)
}
