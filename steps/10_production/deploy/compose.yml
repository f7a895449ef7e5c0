# Two replicas behind Traefik, sharing Valkey. docker-compose.yml includes this file:
#   workshop export my_project
#   docker compose --profile production up --build --wait
# The layout is that of production; plain HTTP and the published keys are not. See docs/deploying.md.

x-replica: &replica
  profiles: [production]
  build: ${WORKSHOP_PROJECT:-../../../my_project}
  depends_on:
    keycloak: {condition: service_healthy}
    valkey: {condition: service_healthy}
  command:
    - uvicorn
    - app:app
    - --host=0.0.0.0
    - --port=8000
    - --no-access-log
    # After SIGTERM: fail /ready but go on serving, for longer than the proxy takes to notice.
    - --timeout-lame-duck=5
    # Then wait for the calls in progress. search-docs, the slowest, gives up before this.
    - --timeout-graceful-shutdown=15
  stop_grace_period: 35s
  environment:
    # The proxy's address, on every replica: it is the tokens' audience and the only allowed Host.
    MCP_PUBLIC_URL: http://127.0.0.1:8009/mcp
    MCP_STATE_KEY: published-in-the-workshop-so-never-use-it
    MCP_RATE_LIMIT: ${MCP_RATE_LIMIT:-}
    REDIS_URL: redis://valkey:6379/0
    OAUTH_ISSUER: http://127.0.0.1:8180/realms/mcp
    # In a container 127.0.0.1 is the container, so the keys need an address of their own.
    OAUTH_JWKS_URL: http://documents:8180/realms/mcp/protocol/openid-connect/certs
    S3_ENDPOINT_URL: http://minio:8190
    AWS_ACCESS_KEY_ID: workshop
    AWS_SECRET_ACCESS_KEY: workshop
    AWS_DEFAULT_REGION: us-east-1
    no_proxy: "*"
  healthcheck:
    interval: 2s
    start_period: 2m
    test:
      - CMD
      - python
      - -c
      - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/ready")

services:
  replica-a: *replica
  replica-b: *replica

  valkey:
    profiles: [production]
    image: valkey/valkey:9.1.0
    command: [valkey-server, --bind, 0.0.0.0, --port, "6379", --save, ""]
    healthcheck:
      interval: 2s
      start_period: 1m
      test: [CMD, valkey-cli, -h, 127.0.0.1, -p, "6379", ping]

  proxy:
    profiles: [production]
    image: traefik:v3.7.1
    depends_on:
      replica-a: {condition: service_healthy}
      replica-b: {condition: service_healthy}
    command:
      - traefik
      - --entrypoints.web.address=0.0.0.0:8009
      - --providers.file.filename=/deploy/traefik.yml
      - --accesslog=true
      - --global.checknewversion=false
      - --global.sendanonymoususage=false
    environment:
      REPLICA_A: http://replica-a:8000
      REPLICA_B: http://replica-b:8000
      NO_PROXY: "*"
    ports:
      - 127.0.0.1:8009:8009
    volumes:
      - .:/deploy:ro,z
    healthcheck:
      interval: 2s
      start_period: 1m
      test: [CMD, wget, -q, -Y, "off", -O, "-", "http://127.0.0.1:8009/health"]
