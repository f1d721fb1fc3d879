# The CA issues a chain, the server serves it, and the client fetches a page with verification on.
#   ALGORITHM=CROSSrsdpg128small docker compose up

x-role: &role
  image: crosstls
  pull_policy: never
  init: true
  cap_drop: [ALL]
  # Only so that Compose restarts every role when the algorithm changes.
  labels:
    crosstls.algorithm: &algorithm ${ALGORITHM:-CROSSrsdp128balanced}

services:
  ca:
    <<: *role
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE_IMAGE: ${CROSSTLS_BASE_IMAGE:-debian:13-slim}
    command: [role, ca, *algorithm]
    network_mode: none
    volumes:
      - ca:/srv/ca
      - server:/srv/server
      - client:/srv/client

  server:
    <<: *role
    command: [role, server]
    volumes:
      - server:/srv/server:ro
    depends_on:
      ca:
        condition: service_completed_successfully

  client:
    <<: *role
    command: [role, client]
    volumes:
      - client:/srv/client:ro
    depends_on:
      - server

volumes:
  ca:
  server:
  client:
