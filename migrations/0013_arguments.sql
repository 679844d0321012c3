-- The agent's call as JSON. It goes with the plan at the end of the retention period.
ALTER TABLE plans ADD COLUMN arguments TEXT;
