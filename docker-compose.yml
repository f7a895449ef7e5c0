# Keycloak and MinIO for the workshop: `docker compose up --wait`, then WORKSHOP_SERVICES=external.
# For development only: plain HTTP and published passwords. See docs/keycloak-minio.md.
name: mcp-workshop

# Step 10's replicas and proxy, which start only with `--profile production`.
include:
  - steps/10_production/deploy/compose.yml

x-minio-image: &minio-image ${WORKSHOP_MINIO_IMAGE:-pgsty/silo:RELEASE.2026-11-12T00-00-00Z@sha256:c20d112390b9a9ce8c11b8af95ad35bcaa62f4759663c09c936cd8d2b511f329}

x-mc-environment: &mc-environment
  MC_HOST_workshop: http://workshop:workshop@127.0.0.1:8190
  MC_UPDATE: "off"

x-patience: &patience
  interval: 3s
  timeout: 10s
  retries: 5
  start_period: 5m

services:
  # Serves client metadata documents over HTTPS. Keycloak lives in this container's network, so
  # https://127.0.0.1:8443 is the same server to Keycloak as it is to you. That is also why
  # Keycloak's port is published here.
  documents:
    image: python:3.13.7-slim-trixie
    init: true
    command: [python, /workshop/documents.py, --host=0.0.0.0, --port=8443, --certificates=/certificates]
    ports:
      - 127.0.0.1:8443:8443
      - 127.0.0.1:8180:8180
    volumes:
      - ./keycloak:/workshop:ro,z
      - certificates:/certificates
    healthcheck:
      <<: *patience
      test:
        - CMD
        - python
        - -c
        - import ssl; ssl.get_server_certificate(("127.0.0.1", 8443))

  keycloak:
    image: keycloak/keycloak:26.7.3
    network_mode: service:documents
    depends_on:
      # Keycloak reads the certificate once, as it starts.
      documents: {condition: service_healthy, restart: true}
      # `up --wait` takes a container's exit for a failure unless another service waits for it.
      seed: {condition: service_completed_successfully}
    command:
      - start-dev
      - --import-realm
      - --features=cimd
      # Otherwise Keycloak asks the system bus whether this machine has users of its own.
      - --spi-storage--sssd--enabled=false
      - --hostname=http://127.0.0.1:8180
      - --http-host=0.0.0.0
      - --http-port=8180
      - --health-enabled=true
      - --http-management-port=8181
      - --truststore-paths=/certificates/certificate.pem
      # An edited document shows at the next sign-in, and not five minutes later.
      - --spi-client-policy-executor--client-id-metadata-document--min-cache-time=0
    environment:
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: workshop
      # Docker hands its proxy settings to every container, and Keycloak obeys them.
      no_proxy: 127.0.0.1
    volumes:
      - ./keycloak:/opt/keycloak/data/import:ro,z
      - certificates:/certificates:ro
    healthcheck:
      <<: *patience
      # The image has bash, and neither curl nor wget.
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/8181 &&
          printf 'GET /health/ready HTTP/1.0\r\n\r\n' >&3 &&
          read -r version status rest <&3 && [ "$$status" = 200 ]

  minio:
    image: *minio-image
    command: [server, /data, --address=0.0.0.0:8190, --console-address=0.0.0.0:8191]
    environment:
      <<: *mc-environment
      MINIO_ROOT_USER: workshop
      MINIO_ROOT_PASSWORD: workshop
      MINIO_UPDATE: "off"
    ports:
      - 127.0.0.1:8190:8190
      - 127.0.0.1:8191:8191
    volumes:
      - objects:/data
    healthcheck:
      <<: *patience
      test: [CMD, mc, ready, workshop]

  # Makes the buckets, copies minio/docs into one of them, and exits.
  seed:
    image: *minio-image
    network_mode: service:minio
    depends_on:
      minio: {condition: service_healthy}
    entrypoint:
      - sh
      - -c
      - >-
        mc mb --ignore-existing workshop/docs workshop/notes &&
        mc mirror --overwrite --exclude ".*" --exclude "*/.*" "$$SEED/docs" workshop/docs
    environment:
      <<: *mc-environment
      SEED: /seed
    volumes:
      - ./minio:/seed:ro,z

volumes:
  certificates:
  objects:
