package main

import (
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
