// Package db holds Laneway's SQL. Only the migrations reach a running database;
// functions/ and views/ hold today's text of the same objects, for people to read and edit.
package db

import "embed"

// Migrations holds migrations/NNNN_name.up.sql. They only run forward.
//
//go:embed migrations/*.sql
var Migrations embed.FS
