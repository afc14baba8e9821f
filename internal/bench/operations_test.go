package main

import "testing"

func TestEveryReadIsTimedOrExcused(t *testing.T) {
	if err := checkOperationsListed(); err != nil {
		t.Error(err)
	}
}
