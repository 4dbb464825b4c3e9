version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Files that were written to are closed by hand, with the error checked.
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)$'
      # A scenario is the test itself; as a helper, its failures would lose their line numbers.
      - linters: [thelper]
        source: '^\s*onBothPlans\('

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/graphsiege/graphsiege]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
