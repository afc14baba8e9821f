# Laneway and its PostgreSQL. Settings go in a file named .env beside this one. See docs/deploying.md.
name: laneway

services:
  laneway:
    build:
      context: ../..
      dockerfile: docs/deploy/Containerfile
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgres://laneway@database/laneway?sslmode=disable
      # Outside the URL, it needs no escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a long random one in docs/deploy/.env}
      LANEWAY_PUBLIC_URL: ${LANEWAY_PUBLIC_URL:-http://127.0.0.1:8080}
      # A proxy on the host reaches the published port from the network's gateway, not from 127.0.0.1.
      LANEWAY_TRUSTED_PROXIES: ${LANEWAY_TRUSTED_PROXIES:-${NETWORK_PREFIX:-172.29.80}.1/32}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - backups:/home/laneway
      - /tmp # uploads wait here, so it is on disk
    depends_on:
      database:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped

  database:
    image: docker.io/library/postgres:17-trixie
    environment:
      POSTGRES_USER: laneway
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image first runs a server on the socket alone to set itself up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=laneway]
      interval: 5s
      start_period: 1m
    shm_size: 256mb
    stop_grace_period: 1m
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: ${NETWORK_PREFIX:-172.29.80}.0/24
          gateway: ${NETWORK_PREFIX:-172.29.80}.1

volumes:
  backups:
  database:
