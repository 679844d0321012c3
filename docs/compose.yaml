# Beside a pretix container on the network `pretix`. See deployment.md.
name: pretix-mcp

services:
  pretix-mcp:
    build: ..
    restart: unless-stopped
    environment:
      PRETIX_BASE_URL: http://pretix
      PRETIX_HOST_HEADER: tickets.example.org
      PRETIX_ORGANIZER: your-organizer
      PRETIX_API_TOKEN_FILE: /run/secrets/pretix_token
      PUBLIC_URL: https://mcp.example.org
      # A proxy on the host arrives from the network's gateway.
      TRUSTED_PROXIES: 172.16.0.0/12,192.168.0.0/16
      MCP_CAPABILITIES: read,write,write:high-risk
    secrets: [pretix_token]
    volumes: [data:/data]
    networks: [pretix]
    ports: ["127.0.0.1:8765:8765"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 30s

networks:
  pretix:
    external: true

secrets:
  pretix_token:
    # Must be readable by user 65532.
    file: ../pretix-token

volumes:
  data:
