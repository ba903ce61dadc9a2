version: "2"
run:
  build-tags: [allagents]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, exhaustive, forbidigo, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # These read the machine's own clock: for file times, progress bars and measurements.
      - {linters: [forbidigo], path: '_test\.go|test/|^(bench|e2e)/|internal/(system/|cli/term/|cli/command/clock\.go)'}
      # The page's routes share one signature.
      - {linters: [unparam], path: '^internal/web/'}
  settings:
    misspell:
      mode: restricted
    exhaustive:
      explicit-exhaustive-switch: true
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^time\.(Now|Since)$', msg: use the clock that the package is handed}
    depguard:
      # What each layer may import, from the bottom up. No feature may import another.
      # A folder is spelled out where it first appears, and stands for all that begins with it; so work needs two entries, to leave out worker.
      rules:
        leaves:
          files: ["**/internal/{text,system}/*.go", "**/internal/{text,system}/**/*.go", "!$test"]
          list-mode: lax
          deny: &project [{pkg: github.com/remora/remora/internal/, desc: imports point down}]
          allow: [&text github.com/remora/remora/internal/text, &system github.com/remora/remora/internal/system]
        vocabulary:
          files: ["**/internal/memory/*.go", "**/internal/memory/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system]
        models:
          files: ["**/internal/model/*.go", "**/internal/model/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, &memory github.com/remora/remora/internal/memory, &model github.com/remora/remora/internal/model]
        storage:
          files: ["**/internal/store/*.go", "**/internal/store/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, &store github.com/remora/remora/internal/store]
        tools:
          files: ["**/internal/{rank,statement,transcript}/*.go", "**/internal/{rank,statement,transcript}/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, &rank github.com/remora/remora/internal/rank, &statement github.com/remora/remora/internal/statement, &transcript github.com/remora/remora/internal/transcript]
        intake:
          files: ["**/internal/intake/*.go", "**/internal/intake/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, &intake github.com/remora/remora/internal/intake]
        learn:
          files: ["**/internal/learn/*.go", "**/internal/learn/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, &learn github.com/remora/remora/internal/learn]
        work:
          files: ["**/internal/work/*.go", "**/internal/work/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, &work github.com/remora/remora/internal/work$, &in-work github.com/remora/remora/internal/work/]
        recall:
          files: ["**/internal/recall/*.go", "**/internal/recall/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, *work, *in-work, &recall github.com/remora/remora/internal/recall]
        code:
          files: ["**/internal/code/*.go", "**/internal/code/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, &code github.com/remora/remora/internal/code]
        repolog:
          files: ["**/internal/repolog/*.go", "**/internal/repolog/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, &repolog github.com/remora/remora/internal/repolog]
        share:
          files: ["**/internal/share/*.go", "**/internal/share/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, &share github.com/remora/remora/internal/share]
        session:
          files: ["**/internal/session/*.go", "**/internal/session/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, *intake, *learn, *recall, *code, *repolog, *share, *work, *in-work, &session github.com/remora/remora/internal/session]
        worker:
          files: ["**/internal/worker/*.go", "**/internal/worker/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, *intake, *learn, *recall, *code, *repolog, *share, *work, *in-work, &worker github.com/remora/remora/internal/worker]
        report:
          files: ["**/internal/report/*.go", "**/internal/report/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, *intake, *learn, *recall, *code, *repolog, *share, *work, *in-work, &report github.com/remora/remora/internal/report]
        agents:
          files: ["**/internal/host/*.go", "**/internal/host/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *transcript, &scribe github.com/remora/remora/internal/intake/scribe, &host github.com/remora/remora/internal/host]
        composition:
          files: ["**/internal/app/*.go", "**/internal/app/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, *intake, *learn, *recall, *code, *repolog, *share, *work, *in-work, *session, *worker, *report, *host, &app github.com/remora/remora/internal/app]
        entry-points:
          files: ["**/internal/{hook,mcp,web,proxy,chat}/*.go", "**/internal/{hook,mcp,web,proxy,chat}/**/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*text, *system, *memory, *model, *store, *rank, *statement, *transcript, *intake, *learn, *recall, *code, *repolog, *share, *work, *in-work, *session, *worker, *report, *host, *app]
        quick-start:
          deny:
            - {pkg: text/template, desc: with it the linker keeps every method and every hook starts more slowly}
            - {pkg: html/template, desc: it imports text/template}
formatters:
  enable: [gofmt]
