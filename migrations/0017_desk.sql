ALTER TABLE actions ADD COLUMN undoes TEXT;       -- the executed action that it reverses
ALTER TABLE actions ADD COLUMN repeats TEXT;      -- the action that did not run, and that it plans again
ALTER TABLE actions ADD COLUMN run_at INTEGER;    -- set if it is approved for later
ALTER TABLE actions ADD COLUMN edits TEXT NOT NULL DEFAULT '[]';  -- what approvers changed, in words
CREATE INDEX actions_by_undone ON actions (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX actions_by_call ON actions (call_digest);

-- The call as approvers have edited it. `arguments` stays the agent's own.
ALTER TABLE plans ADD COLUMN edited_call TEXT;
