version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      mode: restricted
    depguard:
      rules:
        cli-is-the-top:
          files: ["**/internal/**"]
          deny:
            - {pkg: github.com/remora/remora/internal/cli, desc: only main imports the command line}
        doors-stand-apart:
          files: ["**/internal/**", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/remora/remora/internal/hook, desc: only cli wires a door}
            - {pkg: github.com/remora/remora/internal/chat, desc: only cli wires a door}
            - {pkg: github.com/remora/remora/internal/proxy, desc: only cli wires a door}
            - {pkg: github.com/remora/remora/internal/mcp, desc: only cli wires a door}
            - {pkg: github.com/remora/remora/internal/web, desc: only cli wires a door}
        doors-hold-no-sql:
          files: ["**/internal/{cli,hook,mcp,web,proxy,chat,memory}/**"]
          deny:
            - {pkg: database/sql, desc: SQL belongs to the storage packages}
            - {pkg: github.com/jackc/pgx, desc: SQL belongs to the storage packages}
        below-the-doors:
          files: ["**/internal/**", "!**/internal/{cli,hook,mcp,web,proxy,chat,host}/**"]
          deny:
            - {pkg: github.com/remora/remora/internal/host, desc: use cases are the same for every host}
            - {pkg: github.com/remora/remora/internal/memory, desc: use cases import this package and not the reverse}
        storage-holds-no-judgement:
          files: ["**/internal/{note,history,document,ledger,index,catalog,vector,state,embed,transcript,llm,remote}/**"]
          deny:
            - {pkg: github.com/remora/remora/internal/capture, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/rank, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/inject, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/tidy, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/distill, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/scribe, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/codebase, desc: judgement sits above storage}
            - {pkg: github.com/remora/remora/internal/companion, desc: judgement sits above storage}
        leaves:
          files: ["**/internal/{analyze,config,disk,guard,ident,project,redact,seeded,settings,when}/**"]
          list-mode: lax
          deny:
            - {pkg: github.com/remora/remora/internal, desc: a leaf imports only other leaves}
          allow:
            - github.com/remora/remora/internal/analyze
            - github.com/remora/remora/internal/disk
            - github.com/remora/remora/internal/ident
            - github.com/remora/remora/internal/redact
            - github.com/remora/remora/internal/seeded
            - github.com/remora/remora/internal/settings
            - github.com/remora/remora/internal/when
formatters:
  enable: [gofmt]
