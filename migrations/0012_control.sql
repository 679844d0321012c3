-- The shop that this database belongs to. The first start of a server fills in its one row.
CREATE TABLE shop (
    only         INTEGER PRIMARY KEY CHECK (only = 1),
    base_url     TEXT NOT NULL,
    organizer    TEXT NOT NULL,
    first_action INTEGER NOT NULL -- those with a lower rowid were made for another shop
) STRICT;

ALTER TABLE actions ADD COLUMN stop_cause TEXT;   -- set once it has been told to stop
ALTER TABLE actions ADD COLUMN halted_at INTEGER; -- since when it has been waiting for pretix
ALTER TABLE actions ADD COLUMN may_have_run INTEGER NOT NULL DEFAULT 0; -- it was open in a restored backup
ALTER TABLE actions ADD COLUMN finishes TEXT;     -- the partial action whose rest it is
CREATE INDEX actions_by_finished ON actions (finishes) WHERE finishes IS NOT NULL;

-- Of the API token that it was sent with. pretix keeps the idempotency keys of each token apart.
ALTER TABLE steps ADD COLUMN token_digest TEXT;

UPDATE actions SET may_have_run = true
WHERE id IN (SELECT action_id FROM audit WHERE kind = 'restored')
   OR id IN (SELECT action_id FROM audit WHERE kind = 'unknown' AND detail LIKE 'The database was restored%');

-- It takes the place of actions.first_approver, which is no longer read.
CREATE TABLE approvals (
    action_id   TEXT NOT NULL REFERENCES actions,
    actor       TEXT NOT NULL,
    operator_id INTEGER, -- NULL for the shell; it stays when the operator is removed
    plan_digest TEXT NOT NULL,
    comment     TEXT,
    at          INTEGER NOT NULL,
    PRIMARY KEY (action_id, actor)
) STRICT;

-- An operator who has been removed, or whose name another has taken since, becomes number 0.
INSERT OR IGNORE INTO approvals (action_id, actor, operator_id, plan_digest, comment, at)
SELECT id, actor,
    iif(actor LIKE 'operator:%',
        coalesce((SELECT o.id FROM operators o WHERE 'operator:' || o.name = actor AND o.created_at <= at), 0),
        NULL),
    plan_digest, comment, at
FROM (
    SELECT given.*, coalesce(
        (SELECT max(at) FROM audit WHERE action_id = given.id AND audit.actor = given.actor
           AND kind IN ('first_approval', 'approved')),
        updated_at) AS at
    FROM (
        SELECT id, first_approver AS actor, plan_digest, iif(decided_by IS NULL, comment, NULL) AS comment, updated_at
        FROM actions WHERE first_approver IS NOT NULL
        UNION ALL
        SELECT id, decided_by, plan_digest, comment, updated_at
        FROM actions WHERE decided_by IS NOT NULL AND state != 'rejected'
    ) AS given
)
ORDER BY at;

-- The operator who let the agent in. For earlier grants, the audit log knows.
ALTER TABLE oauth_grants ADD COLUMN operator_id INTEGER;
UPDATE oauth_grants SET operator_id = (
    SELECT coalesce(
        (SELECT o.id FROM operators o WHERE 'operator:' || o.name = audit.actor AND o.created_at <= audit.at), 0)
    FROM agents JOIN audit
      ON kind = 'agent_changed' AND at >= agents.created_at AND instr(detail, 'Added ' || agents.name || ':') = 1
    WHERE agents.id = agent_id ORDER BY audit.id LIMIT 1
);
