package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	socketsPerUser = 4 // within the burst of frames that a user may send
	usersPerBoard  = 25
)

func measureMemory(ctx context.Context, env *environment) ([]measure, error) {
	if runtime.GOOS != "linux" {
		log.Print("memory is measured only on Linux")
		return nil, nil
	}
	boards, err := env.seedBoards(ctx, make([]int, env.size(100, 5))...)
	if err != nil {
		return nil, err
	}
	users, err := env.addUsers(ctx, len(boards)*usersPerBoard)
	if err != nil {
		return nil, err
	}
	teams := slices.Collect(slices.Chunk(users, usersPerBoard))
	for i, b := range boards {
		if err := env.addMembers(ctx, b, "viewer", teams[i]); err != nil {
			return nil, err
		}
	}

	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}
	idle, err := env.settledMemory(instance)
	if err != nil {
		return nil, err
	}
	sockets := newAudience(len(users) * socketsPerUser)
	for i, b := range boards {
		if err := env.watch(ctx, sockets, instance, b, slices.Repeat(teams[i], socketsPerUser)); err != nil {
			return nil, err
		}
	}
	loaded, err := env.settledMemory(instance)
	if err != nil {
		return nil, err
	}
	return []measure{
		{name: "idle server, anonymous memory", value: idle / 1024, unit: "MiB", target: stretch(atMost(16))},
		{name: sprintf("each of %d idle sockets", sockets.size), value: (loaded - idle) / float64(sockets.size), unit: "KiB", target: stretch(atMost(30))},
	}, sockets.checkQuiet()
}

// settledMemory is the KiB of anonymous memory that a process holds after a rest.
func (env *environment) settledMemory(s server) (kib float64, err error) {
	time.Sleep(time.Duration(env.size(3, 1)) * time.Second)
	return s.memory("RssAnon")
}

// memory reads a figure, in KiB, from the status that Linux keeps of a process.
func (s server) memory(figure string) (kib float64, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), figure+":")
	_, err = fmt.Sscan(rest, &kib)
	return kib, err
}
