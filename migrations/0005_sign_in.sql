-- Set for an operator who signs in through pretix or OpenID Connect.
ALTER TABLE operators ADD COLUMN subject TEXT;
CREATE UNIQUE INDEX operators_by_subject ON operators (subject);
ALTER TABLE operators ADD COLUMN events TEXT; -- JSON: their role on each event; NULL is all events

ALTER TABLE actions ADD COLUMN events TEXT NOT NULL DEFAULT '[]'; -- JSON: all that it touches
UPDATE actions SET events = json_array(event);
UPDATE actions SET events = (
    SELECT json_group_array(DISTINCT value ->> '$.event.slug') FROM plans, json_each(plan, '$.parts')
    WHERE action_id = actions.id
) WHERE plan_digest != '';
