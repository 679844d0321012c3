ALTER TABLE actions ADD COLUMN approvals_needed INTEGER NOT NULL DEFAULT 1;
ALTER TABLE actions ADD COLUMN first_approver TEXT;             -- of two
ALTER TABLE actions ADD COLUMN rules TEXT NOT NULL DEFAULT '[]'; -- JSON: the policy rules that applied

ALTER TABLE agents ADD COLUMN limits TEXT NOT NULL DEFAULT '{}'; -- JSON
ALTER TABLE agents ADD COLUMN expires_at INTEGER;
ALTER TABLE agents ADD COLUMN last_used_at INTEGER;

ALTER TABLE operators ADD COLUMN role TEXT NOT NULL DEFAULT 'admin';

-- Has its one row while writes are paused.
CREATE TABLE pause (
    only      INTEGER PRIMARY KEY CHECK (only = 1),
    paused_by TEXT NOT NULL
) STRICT;
