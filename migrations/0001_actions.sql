-- Times are Unix milliseconds. Tokens are stored as SHA-256 digests.

CREATE TABLE actions (
    id            TEXT PRIMARY KEY,
    agent_id      TEXT NOT NULL,
    agent_name    TEXT NOT NULL,
    tool          TEXT NOT NULL,
    event         TEXT NOT NULL,
    state         TEXT NOT NULL,
    call_digest   TEXT NOT NULL,
    plan_digest   TEXT NOT NULL,
    headline      TEXT NOT NULL, -- JSON: what lists show, so that they need not parse the plan
    agent_reason  TEXT,
    why_ask       TEXT NOT NULL, -- JSON: policy's reasons; empty when it runs unasked
    decided_by    TEXT,
    comment       TEXT,
    problem       TEXT,          -- JSON: why it did not run, or not wholly
    created_at    INTEGER NOT NULL,
    updated_at    INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX actions_by_state ON actions (state, expires_at);
CREATE INDEX actions_by_agent ON actions (agent_id, state);

CREATE TABLE plans (
    action_id TEXT PRIMARY KEY REFERENCES actions,
    plan      TEXT NOT NULL
) STRICT;

CREATE TABLE steps (
    action_id       TEXT NOT NULL REFERENCES actions,
    part            INTEGER NOT NULL,
    step            INTEGER NOT NULL,
    state           TEXT NOT NULL,
    idempotency_key TEXT,
    witness         TEXT, -- digest of the target just before the request left
    result          TEXT, -- JSON
    problem         TEXT, -- JSON
    updated_at      INTEGER NOT NULL,
    PRIMARY KEY (action_id, part, step)
) STRICT;

CREATE TABLE request_ids (
    agent_id    TEXT NOT NULL,
    request_id  TEXT NOT NULL,
    call_digest TEXT NOT NULL,
    action_id   TEXT NOT NULL REFERENCES actions,
    PRIMARY KEY (agent_id, request_id)
) STRICT;

-- What agents did unasked and policy counts: mails, searches.
CREATE TABLE usage (
    agent_id  TEXT NOT NULL,
    meter     TEXT NOT NULL,
    amount    INTEGER NOT NULL,
    action_id TEXT REFERENCES actions,
    at        INTEGER NOT NULL
) STRICT;
CREATE INDEX usage_by_meter ON usage (meter, at);
CREATE INDEX usage_by_action ON usage (action_id);

-- What agents wrote and later calls must know of: voucher codes, settings.
CREATE TABLE marks (
    event    TEXT NOT NULL,
    kind     TEXT NOT NULL,
    key      TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    PRIMARY KEY (event, kind, key, agent_id)
) STRICT;

CREATE TABLE audit (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    actor     TEXT NOT NULL,
    action_id TEXT,
    tool      TEXT,
    event     TEXT,
    detail    TEXT NOT NULL,
    hash      TEXT NOT NULL -- covers this record and the hash of the one before
) STRICT;
CREATE INDEX audit_by_kind ON audit (kind);
CREATE INDEX audit_by_actor ON audit (actor);
CREATE INDEX audit_by_action ON audit (action_id);
CREATE INDEX audit_by_tool ON audit (tool);
CREATE INDEX audit_by_event ON audit (event);

CREATE TABLE agents (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL COLLATE NOCASE,
    token_hash TEXT NOT NULL UNIQUE,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT;
CREATE UNIQUE INDEX agents_by_name ON agents (name) WHERE revoked_at IS NULL;

CREATE TABLE operators (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL COLLATE NOCASE UNIQUE,
    password_hash TEXT,
    created_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE setup_links (
    token_hash  TEXT PRIMARY KEY,
    operator_id INTEGER REFERENCES operators ON DELETE CASCADE, -- NULL: creates the first operator
    expires_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    token_hash  TEXT PRIMARY KEY,
    operator_id INTEGER NOT NULL REFERENCES operators ON DELETE CASCADE,
    expires_at  INTEGER NOT NULL
) STRICT;
