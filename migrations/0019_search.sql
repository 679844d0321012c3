-- The words of each action, under its rowid. They are stored without case, accents or punctuation,
-- so the tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE search_index USING fts5 (words, orders, tokenize = 'ascii', columnsize = 0);
CREATE VIRTUAL TABLE search_terms USING fts5vocab (search_index, instance);

-- Has its one row while earlier actions are still to be indexed, which happens in the background.
CREATE TABLE search_backlog (
    only   INTEGER PRIMARY KEY CHECK (only = 1),
    newest INTEGER NOT NULL -- the rowid of the next one; all below it follow
) STRICT;
INSERT INTO search_backlog (only, newest) SELECT 1, rowid FROM actions ORDER BY rowid DESC LIMIT 1;

CREATE INDEX actions_by_time ON actions (created_at);
