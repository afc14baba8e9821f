package postgres

const (
	MaxQueued       = maxQueued
	LongTransaction = longTransaction
)

var MigrateFrom = migrateFrom
