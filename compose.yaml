# Kith and its database on one machine, behind your HTTPS proxy. See docs/operations.md.
name: kith

services:
  kith:
    build: .
    # Any of Kith's settings may go in this file.
    env_file: .env
    environment:
      KITH_URL: ${KITH_URL:?set it in .env}
      KITH_SECRET: ${KITH_SECRET:?set it in .env}
      MONGODB_URI: mongodb://kith:${MONGODB_PASSWORD:?set it in .env}@mongodb/kith?authSource=admin
      KITH_HOST: 0.0.0.0
      PORT: 3000
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    networks: [default, database]
    depends_on: [mongodb]
    restart: unless-stopped
    init: true
    # Open requests get 20 seconds.
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']

  mongodb:
    image: mongo:8.0
    environment:
      MONGO_INITDB_ROOT_USERNAME: kith
      MONGO_INITDB_ROOT_PASSWORD: ${MONGODB_PASSWORD:?set it in .env}
    volumes:
      - database:/data/db
    networks: [database]
    restart: unless-stopped

networks:
  database:
    internal: true

volumes:
  database:
