-- What people read is stored as JSON, so that it can be worded in their language.
-- Earlier sentences stay as they are, as JSON strings.
UPDATE actions SET stop_cause = json_quote(stop_cause) WHERE stop_cause IS NOT NULL;
UPDATE alerts SET reason = json_quote(reason);
UPDATE nudges SET problem = json_quote(problem) WHERE problem IS NOT NULL;
UPDATE deliveries SET reason = json_quote(reason) WHERE reason IS NOT NULL;

-- `detail` as a message. It is shown only while its English is `detail`, which the hash covers.
ALTER TABLE audit ADD COLUMN message TEXT;
