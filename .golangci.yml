version: "2"

run:
  allow-parallel-runners: true
  build-tags: [peers]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - makezero
    - modernize
    - musttag
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - sloglint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests and the benchmark use seeded randomness and made-up passwords.
      - path: _test\.go$|internal/(testkit|bench)/
        linters: [gosec]

  settings:
    gosec:
      config:
        G306: "0644"
      excludes:
        - G104 # errcheck's job
        - G115 # flags every integer conversion
        - G204 # flags every program run by a path
        - G304 # flags every file opened by a path
        - G702 # G204 again, by taint analysis
        - G703 # G304 again, by taint analysis
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    staticcheck:
      # The checks left out demand a comment on every package and exported name.
      checks: [all, -ST1000, -ST1020, -ST1021, -ST1022]

    # Imports run one way. Each rule lists what its packages may import from this
    # module. Tests, testkit and bench may import anything.
    depguard:
      rules:
        commands:
          list-mode: lax
          files: ["${config-path}/cmd/**", "${config-path}/internal/{server,metrics}/**", "!$test"]
          deny:
            - pkg: example.com/laneway/internal/testkit
              desc: testkit is for tests
        # Whatever no other rule names is a feature, so a new one is covered at once.
        features:
          list-mode: lax
          files:
            - "${config-path}/internal/**"
            - "!${config-path}/internal/{server,metrics,api,jobs,postgres,cardfield,jsoncheck,limit,markdown,outbound,sharedread,vault,dbgen,localpg,web,testkit,bench,tools}/**"
            - "!$test"
          allow:
            - example.com/laneway/internal/api
            - example.com/laneway/internal/cardfield
            - example.com/laneway/internal/dbgen
            - example.com/laneway/internal/filestore
            - example.com/laneway/internal/imaging
            - example.com/laneway/internal/jobs
            - example.com/laneway/internal/jsoncheck
            - example.com/laneway/internal/limit
            - example.com/laneway/internal/markdown
            - example.com/laneway/internal/outbound
            - example.com/laneway/internal/postgres
            - example.com/laneway/internal/sharedread
            - example.com/laneway/internal/tempfile
            - example.com/laneway/internal/tracker/reconcile
            - example.com/laneway/internal/transfer/ # its own parts
            - example.com/laneway/internal/vault
          deny:
            - pkg: example.com/laneway
              desc: features and realtime share rules through SQL, and never import each other or the server
        api:
          list-mode: lax
          files:
            - "${config-path}/internal/{api,jobs}/**"
            - "!$test"
          allow:
            - example.com/laneway/internal/cardfield
            - example.com/laneway/internal/dbgen
            - example.com/laneway/internal/jsoncheck
            - example.com/laneway/internal/limit
            - example.com/laneway/internal/markdown
            - example.com/laneway/internal/postgres
          deny:
            - pkg: example.com/laneway
              desc: api and jobs lie below the features
        postgres:
          list-mode: lax
          files:
            - "${config-path}/internal/postgres/**"
            - "!$test"
          allow:
            - example.com/laneway/db
            - example.com/laneway/internal/dbgen
            - example.com/laneway/internal/limit
          deny:
            - pkg: example.com/laneway
              desc: postgres lies below api and the features
        helpers:
          list-mode: lax
          files:
            - "${config-path}/internal/{jsoncheck,limit,markdown,outbound,sharedread,vault}/**"
            - "!$test"
          allow:
            - example.com/laneway/internal/dbgen
          deny:
            - pkg: example.com/laneway
              desc: these helpers lie below the features
        localpg:
          list-mode: lax
          files:
            - "${config-path}/internal/localpg/**"
            - "!$test"
          allow:
            - example.com/laneway/internal/localpg
          deny:
            - pkg: example.com/laneway
              desc: localpg knows nothing of the application
        leaves:
          list-mode: lax
          files:
            - "${config-path}/db/**"
            - "${config-path}/internal/{cardfield,dbgen,web}/**"
            - "!$test"
          allow:
            - example.com/laneway/internal/cardfield # for dbgen
          deny:
            - pkg: example.com/laneway
              desc: this package imports nothing else from the module
