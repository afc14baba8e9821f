#!/bin/sh
# Packs a client for use outside the checkout. Usage: pack.sh go|typescript VERSION FOLDER
set -eu

version=$2
mkdir -p "$3"
out=$(cd "$3" && pwd)
cd "$(dirname "$0")"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

pack_go() {
	mkdir "$stage/laneway-go"
	cp client/*.go ../LICENSE ../go.mod ../go.sum "$stage/laneway-go"
	cd "$stage/laneway-go"
	rm ./*_test.go
	# Tidying the server's requirements leaves those of the client, at the versions that were tested.
	go mod edit -module example.com/laneway/openapi/client -dropignore ./internal/web/node_modules -dropignore ./openapi/node_modules
	go mod tidy
	tar -czf "$out/laneway-go-$version.tar.gz" -C "$stage" laneway-go
}

pack_typescript() {
	npm run --silent build -- --outDir "$stage/dist"
	cp typescript/package.json ../LICENSE "$stage"
	cd "$stage"
	# npm takes only a semantic version, which a commit's name is not.
	case $version in
	[0-9]*.*.* | v[0-9]*.*.*) npm pkg set version="${version#v}" ;;
	esac
	mv "$(npm pack --silent)" "$out/laneway-typescript-$version.tgz"
}

"pack_$1"
