-- Each proposal asks whether the same call has ended in doubt.
CREATE INDEX actions_in_doubt ON actions (call_digest) WHERE state = 'unknown' OR may_have_run;
