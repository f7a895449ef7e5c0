# Traefik's routes. It passes Host on and sends each event of a stream at once, unless told not to:
# do not add its buffering or compress middleware. It never repeats a POST, and must not.
http:
  routers:
    # The headers say what a request is, so the proxy need not read its body. This is for spreading
    # load, never for access control: older clients send neither header, and take the route below.
    searches:
      rule: Path(`/mcp`) && Header(`Mcp-Method`, `tools/call`) && Header(`Mcp-Name`, `search-docs`)
      priority: 2
      service: b-or-else-a
    the-rest:
      rule: PathPrefix(`/`) && !Path(`/ready`)
      priority: 1
      service: both

  services:
    both:
      loadBalancer: &balancer
        servers:
          - url: '{{ env "REPLICA_A" }}'
          - url: '{{ env "REPLICA_B" }}'
        serversTransport: replicas
        healthCheck:
          path: /ready
          interval: 1s
          unhealthyInterval: 250ms
          timeout: 3s
    a:
      loadBalancer:
        <<: *balancer
        servers:
          - url: '{{ env "REPLICA_A" }}'
    b:
      loadBalancer:
        <<: *balancer
        servers:
          - url: '{{ env "REPLICA_B" }}'
    b-or-else-a:
      failover:
        service: b
        fallback: a

  serversTransports:
    replicas:
      forwardingTimeouts:
        # uvicorn closes an idle connection after 5 seconds, and a request sent just then is lost.
        idleConnTimeout: 2s
