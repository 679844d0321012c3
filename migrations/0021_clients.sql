-- Calls without a request_id whose answer has not reached the client.
CREATE TABLE unanswered (
    action_id TEXT PRIMARY KEY REFERENCES actions ON DELETE CASCADE
) STRICT;

-- Its agent's client has offered the approval page to its user.
ALTER TABLE actions ADD COLUMN was_page_offered INTEGER NOT NULL DEFAULT 0;
-- Its task has been reported as ended, which the protocol does not let us take back.
ALTER TABLE actions ADD COLUMN has_task_ended INTEGER NOT NULL DEFAULT 0;
