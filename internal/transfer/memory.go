package transfer

import (
	"runtime"
	"runtime/debug"
)

// importMemory is about what the board of a file at the limits needs.
const importMemory = 360 << 20

// ownMemoryLimit is the operator's GOMEMLIMIT, if there is one.
var ownMemoryLimit = debug.SetMemoryLimit(-1)

// LimitMemory has garbage collected sooner while a large board is held. Left alone, the
// collector lets the heap grow to twice the board. The rest of the server keeps that slack.
func LimitMemory() (lift func()) {
	runtime.GC()
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	debug.SetMemoryLimit(min(ownMemoryLimit, int64(2*now.HeapAlloc+now.StackInuse)+importMemory))
	return func() { debug.SetMemoryLimit(ownMemoryLimit) }
}
