CREATE TABLE passkeys (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    operator_id   INTEGER NOT NULL REFERENCES operators ON DELETE CASCADE,
    name          TEXT NOT NULL,
    credential_id BLOB NOT NULL UNIQUE,
    credential    TEXT NOT NULL,  -- the public key and its counter, as JSON
    created_at    INTEGER NOT NULL,
    last_used_at  INTEGER
) STRICT;
CREATE INDEX passkeys_by_operator ON passkeys (operator_id);

ALTER TABLE sessions ADD COLUMN started_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN passkey_used_at INTEGER NOT NULL DEFAULT 0;

ALTER TABLE actions ADD COLUMN needs_passkey INTEGER NOT NULL DEFAULT 0;
