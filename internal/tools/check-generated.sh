#!/bin/sh
# Fails if `make generate` would change anything, and changes nothing itself.
set -eu

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

stale() {
	echo "$1 is out of date. Run: make generate" >&2
	exit 1
}

# Unlike `sqlc diff`, this notices the output of a query file that is gone.
cp -R sqlc.yaml db queries "$fresh"
bin/tools/sqlc generate --file "$fresh/sqlc.yaml"
diff -ru internal/dbgen "$fresh/internal/dbgen" || stale internal/dbgen

go run ./cmd/laneway openapi >"$fresh/openapi.json"
diff -u openapi/openapi.json "$fresh/openapi.json" || stale openapi/openapi.json

bin/tools/oapi-codegen -config openapi/client/oapi-codegen.yaml -o "$fresh/client.gen.go" openapi/openapi.json
cmp openapi/client/client.gen.go "$fresh/client.gen.go" || stale openapi/client

(cd internal/web && npm run --silent generate -- --check) || stale internal/web/src/api/schema.gen.ts
