-- Clients that registered themselves.
CREATE TABLE oauth_clients (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    redirect_uris TEXT NOT NULL, -- JSON
    created_at    INTEGER NOT NULL
) STRICT;

-- One consent makes one agent.
CREATE TABLE oauth_grants (
    agent_id     TEXT PRIMARY KEY REFERENCES agents,
    client_id    TEXT NOT NULL,
    resource     TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    challenge    TEXT NOT NULL
) STRICT;
CREATE INDEX oauth_grants_by_client ON oauth_grants (client_id);

-- Used codes and refresh tokens are kept until they expire, so that a replay is noticed.
CREATE TABLE oauth_tokens (
    token_hash TEXT PRIMARY KEY,
    agent_id   TEXT NOT NULL REFERENCES oauth_grants,
    kind       TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    used_at    INTEGER
) STRICT;
CREATE INDEX oauth_tokens_by_expiry ON oauth_tokens (expires_at);
