release: node dist/cli/main.js migrate
web: node dist/cli/main.js serve --only web
worker: node dist/cli/main.js serve --only worker
