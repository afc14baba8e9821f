// Package faults is a test. It runs three server processes under mixed writes, breaks them, their
// database and their connections, and checks what docs/reliability.md promises.
package faults
