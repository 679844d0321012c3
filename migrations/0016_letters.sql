-- Announcements, and the letters that steps send. Their words and addresses stay in the plan.

-- One for each action that has put letters in the outbox.
CREATE TABLE mailings (
    action_id  TEXT PRIMARY KEY REFERENCES actions,
    is_stopped INTEGER NOT NULL,
    is_closed  INTEGER NOT NULL, -- after a restore or a change of shop, nothing may be tried again
    problem    TEXT              -- JSON: what holds it up
) STRICT;

CREATE TABLE letters (
    id        INTEGER PRIMARY KEY,
    action_id TEXT NOT NULL REFERENCES mailings,
    part      INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    recipient INTEGER NOT NULL, -- its place among those of the plan's letter
    person    INTEGER,          -- of an announcement, so that two arrive in order; NULL once purged
    gift_card INTEGER,
    is_owed   INTEGER NOT NULL, -- operators are told if it does not leave
    state     TEXT NOT NULL,
    attempts  INTEGER NOT NULL DEFAULT 0,
    reason    TEXT,             -- JSON
    queued_at INTEGER NOT NULL,
    due_at    INTEGER NOT NULL,
    UNIQUE (action_id, part, step, recipient)
) STRICT;
CREATE INDEX letters_due ON letters (action_id, due_at) WHERE state = 'queued';
CREATE INDEX letters_by_person ON letters (person) WHERE state = 'queued';
CREATE INDEX letters_in_flight ON letters (action_id) WHERE state = 'sending';
