VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX  ?= /usr/local

SEED     ?= $(shell date +%s)
DURATION ?= 10m

WEB     := internal/web
TOOLS   := internal/tools
SETUP   := sh $(TOOLS)/setup.sh
NPM     := cd $(WEB) && npm
BIOME   := ../../$(WEB)/node_modules/.bin/biome
COMPILE  = go build -buildvcs=false -ldflags "-X main.version=$(VERSION)"
# A GOOS or GOARCH given to make as an argument does not reach $(shell).
RELEASE  = laneway-$(VERSION)-$(or $(GOOS),$(shell go env GOOS))-$(or $(GOARCH),$(shell go env GOARCH))

APP        := $(WEB)/dist/app/index.html
PACKAGES   := $(WEB)/node_modules/.package-lock.json
API_TOOLS  := openapi/node_modules/.package-lock.json
# Folders are inputs too, so that deleting a file counts as a change.
APP_INPUTS := $(shell find $(wildcard $(WEB)/src $(WEB)/public $(WEB)/*.html $(WEB)/*.json $(WEB)/vite.config.*))
GO_INPUTS  := go.mod go.sum $(shell find cmd db internal -name node_modules -prune -o \( -name '*.go' -o -name '*.sql' \) -print)
PEER_PACKAGES = $(sort $(dir $(shell find ./cmd ./internal ./openapi -name node_modules -prune -o -name '*_peer_test.go' -print)))

# The set-up script puts Node here when the system has none new enough, and the peers that it lacks.
export PATH := $(CURDIR)/bin/tools/node/bin:$(PATH):$(CURDIR)/bin/tools/geckodriver/bin:$(CURDIR)/bin/tools/minio/bin:$(CURDIR)/bin/tools/gitea/bin

# These packages start no goroutines, as test-go checks, so their own tests run without the race detector.
SEQUENTIAL  := $(addprefix internal/,jsoncheck markdown tracker/reconcile $(addprefix transfer/,archive draft kanban native trello wiki xlsx))
CONCURRENCY := ^[[:space:]]*go |\.Go\(|AfterFunc|httptest|internal/testkit

# These libraries only compute, and the race detector would make them ten times slower. It still watches all other code.
ARITHMETIC := golang.org/x/crypto/argon2 golang.org/x/crypto/blake2b $(addprefix crypto/internal/fips140/,bigmod sha256 sha3 hmac pbkdf2 nistec/fiat edwards25519/field) \
	regexp/... compress/flate image/png image/jpeg unicode/... strconv internal/strconv internal/byteorder
# So do these, but they keep caches. Unless their atomic operations stay calls, the detector misses them and reports false races.
CACHING    := reflect encoding/xml golang.org/x/text/... golang.org/x/net/html $(addprefix github.com/,danielgtaylor/huma/v2 google/go-cmp/... \
	google/jsonschema-go/... klauspost/compress/flate yuin/goldmark/...)
# The last pattern that matches a package replaces the others. Laneway has no unsafe pointers to check.
LEAN := -dwarf=false -d=checkptr=0
RACE := -race -gcflags='all=$(LEAN)' $(foreach packages,$(ARITHMETIC),-gcflags='$(packages)=$(LEAN) -race=false') \
	$(foreach packages,$(CACHING),-gcflags='$(packages)=$(LEAN) -race=false -d=ssa/intrinsics/off')

NEEDS := $(addprefix need-,node postgres compiler curl chromium nginx pgbouncer firefox geckodriver webkit minio gitea)

.NOTPARALLEL:
.PHONY: help run build install dist clients bench soak test test-go test-web test-browser test-peers check check-go check-web \
	check-generated check-api generate migration fmt clean $(NEEDS)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile

run: build ## Set up what is missing, build and serve (ARGS go to `laneway serve`)
	@$(if $(DATABASE_URL)$(LANEWAY_DATABASE_URL)$(findstring --database-url,$(ARGS)),:,$(SETUP) postgres)
	@exec bin/laneway serve $(ARGS)

build: $(APP) ## Build bin/laneway, with the web app inside
	$(COMPILE) -o bin/laneway ./cmd/laneway

# Only when it is stale, so that `sudo make install` after `make build` needs no Go or Node for root.
bin/laneway: $(APP) $(GO_INPUTS)
	$(MAKE) build

install: bin/laneway ## Copy it into PREFIX/bin
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/laneway "$(DESTDIR)$(PREFIX)/bin/laneway"

dist: $(APP) clients ## Pack a release archive (for GOOS and GOARCH, if set) and the clients into dist/
	rm -rf dist/$(RELEASE)
	CGO_ENABLED=0 $(COMPILE) -trimpath -o dist/$(RELEASE)/laneway ./cmd/laneway
	cp -R LICENSE docs $(wildcard README.md CHANGELOG.md) dist/$(RELEASE)
	tar -czf dist/$(RELEASE).tar.gz --exclude .env -C dist $(RELEASE)
	rm -r dist/$(RELEASE)

clients: $(API_TOOLS) need-node ## ... only the Go module and the TypeScript package
	sh openapi/pack.sh go $(VERSION) dist
	sh openapi/pack.sh typescript $(VERSION) dist

bench: build need-node need-postgres need-chromium ## Measure the server beside pgbench (ARGS go to the benchmark)
	go run ./internal/bench $(ARGS)

soak: need-postgres ## Break three servers and their database again and again (SEED=7 DURATION=10m)
	@mkdir -p bin
	go test ./internal/faults -run UnderFaults -v -timeout 0 -artifacts -outputdir "$(CURDIR)/bin" -seed $(SEED) -soak $(DURATION)

test: test-go test-web test-browser ## Set up what is missing and run every test but the peers'

# Tests often wait, so more packages than cores run at once. Vetting is left to `make check`.
# The compiler, the linker and the tests all collect garbage less often.
test-go: export GOGC = 400
test-go: export GOMEMLIMIT = 1GiB
# Or every program waits a second before it ends.
test-go: export GORACE = atexit_sleep_ms=0
test-go: $(APP) need-postgres need-compiler need-curl need-nginx need-pgbouncer ## ... only the Go tests
	@! grep -nE '$(CONCURRENCY)' $(SEQUENTIAL:=/*.go) || { echo "This can race, so take its package out of SEQUENTIAL in the Makefile."; exit 1; }
	go test -vet=off $(SEQUENTIAL:%=./%)
	@echo "go test -race, for the other packages"
	@go run ./internal/testkit/withcluster go test $(RACE) -vet=off -p 4 -timeout 20m $$(go list ./... | grep -v $(SEQUENTIAL:%=-e '/%$$'))
	go test -C $(TOOLS) ./...

test-web: $(PACKAGES) need-node ## ... only the web app's unit tests
	$(NPM) test

test-browser: build need-node need-postgres need-chromium ## ... only the browser tests
	$(NPM) run e2e

test-peers: build $(API_TOOLS) need-node need-postgres need-chromium need-firefox need-geckodriver need-webkit need-minio need-gitea ## Test with other people's programs, such as MinIO, Gitea, Firefox and WebKit
	go run ./internal/testkit/withcluster go test -tags peers -run '^TestPeer' $(PEER_PACKAGES)
	$(NPM) run peers

check: check-generated check-api check-go check-web ## Lint, check types and look for stale generated files

check-go: bin/tools/golangci-lint
	bin/tools/golangci-lint run
	cd $(TOOLS) && ../../bin/tools/golangci-lint run
	go mod tidy -diff

check-web: $(PACKAGES) need-node
	$(NPM) run lint
	$(NPM) run typecheck

check-api: $(API_TOOLS) $(PACKAGES) need-node
	cd openapi && npm run lint && npm run typecheck
	cd openapi/typescript && $(BIOME) check --error-on-warnings

check-generated: bin/tools/migration bin/tools/sqlc bin/tools/oapi-codegen $(PACKAGES) need-node
	bin/tools/migration -check
	sh $(TOOLS)/check-generated.sh

generate: bin/tools/sqlc bin/tools/oapi-codegen $(PACKAGES) need-node ## Regenerate the query code, the OpenAPI document and the clients
	bin/tools/sqlc generate
	@for file in internal/dbgen/*.sql.go; do [ -e "queries/$$(basename $$file .go)" ] || rm -v $$file; done
	go run ./cmd/laneway openapi > bin/openapi.json
	mkdir -p openapi && mv bin/openapi.json openapi/openapi.json
	bin/tools/oapi-codegen -config openapi/client/oapi-codegen.yaml -o openapi/client/client.gen.go openapi/openapi.json
	$(NPM) run generate

migration: bin/tools/migration ## Copy changed SQL functions and views into a new migration (NAME=what_changed)
	@bin/tools/migration -- "$$NAME"

fmt: bin/tools/golangci-lint $(PACKAGES) need-node ## Format the Go and TypeScript code
	bin/tools/golangci-lint fmt
	$(NPM) run format
	cd openapi/typescript && $(BIOME) check --write

clean: ## Remove what was built or downloaded into this folder; never any data
	rm -rf bin/laneway bin/tools dist $(WEB)/dist/app $(WEB)/node_modules openapi/node_modules

$(NEEDS):
	@$(SETUP) $(@:need-%=%)

$(APP): $(PACKAGES) $(APP_INPUTS)
	@$(SETUP) node
	$(NPM) run build

# `npm ci` would empty node_modules under a running editor or dev server.
$(PACKAGES) $(API_TOOLS): %/node_modules/.package-lock.json: %/package.json %/package-lock.json
	@$(SETUP) node
	cd $* && npm $(if $(wildcard $@),install --no-save,ci) --include=dev --no-audit --no-fund
	@touch $@

bin/tools/sqlc: $(TOOLS)/go.mod $(TOOLS)/go.sum
	go build -C $(TOOLS) -buildvcs=false -o ../../$@ github.com/sqlc-dev/sqlc/cmd/sqlc
	@touch $@

bin/tools/oapi-codegen: $(TOOLS)/go.mod $(TOOLS)/go.sum
	go build -C $(TOOLS) -buildvcs=false -o ../../$@ github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen
	@touch $@

bin/tools/golangci-lint: $(TOOLS)/lint/go.mod $(TOOLS)/lint/go.sum
	go build -C $(TOOLS)/lint -buildvcs=false -o ../../../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	@touch $@

bin/tools/migration: $(wildcard $(TOOLS)/migration/*.go)
	go build -C $(TOOLS) -buildvcs=false -o ../../$@ ./migration
	@touch $@
