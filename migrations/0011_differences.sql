-- JSON: how pretix departed from the preview. Nothing in it is personal.
ALTER TABLE actions ADD COLUMN differences TEXT NOT NULL DEFAULT '[]';
ALTER TABLE actions ADD COLUMN has_unseen_differences INTEGER NOT NULL DEFAULT 0;
CREATE INDEX actions_with_unseen_differences ON actions (id) WHERE has_unseen_differences;
