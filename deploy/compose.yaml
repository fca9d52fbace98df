# POSTGRES_PASSWORD=… docker compose -f deploy/compose.yaml up
name: catchment

services:
  catchment:
    build: ..
    environment:
      CATCHMENT_DATABASE: postgres://catchment@postgres/catchment
      # Given apart from the URL, it needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
      CATCHMENT_ADMIN_PASSWORD: ${CATCHMENT_ADMIN_PASSWORD:-}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - index:/data
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: catchment
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets the database up listens on its socket alone.
      test: pg_isready -h 127.0.0.1 -U catchment
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  index:
  database:
