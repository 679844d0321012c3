-- A pending action without a row for a channel is still to be announced there.
CREATE TABLE notifications (
    action_id TEXT NOT NULL REFERENCES actions,
    channel   TEXT NOT NULL,
    PRIMARY KEY (action_id, channel)
) STRICT;
