-- Retention has removed its plan, and all else that can hold personal data.
ALTER TABLE actions ADD COLUMN is_purged INTEGER NOT NULL DEFAULT 0;
CREATE INDEX actions_to_purge ON actions (updated_at) WHERE NOT is_purged;

CREATE INDEX steps_in_flight ON steps (action_id) WHERE state = 'sending';
