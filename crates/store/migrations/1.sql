-- Columns named `record`, `body`, `settlement`, `rule`, `value` and `footprint` hold JSON.

CREATE TABLE memos (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token_hash TEXT NOT NULL UNIQUE,
    paired_at INTEGER NOT NULL
);

CREATE TABLE sessions (id TEXT PRIMARY KEY, record TEXT NOT NULL);

-- `thread` is 0 for the main conversation, or the item of the subagent that the row belongs to.
-- `revision` is the row's entry in the change feed.
CREATE TABLE items (
    session TEXT NOT NULL,
    n INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (session, n)
);
CREATE INDEX items_by_thread ON items (session, thread, n);
CREATE INDEX items_by_revision ON items (session, revision);
CREATE INDEX running_subagents ON items (session) WHERE body ->> '$.Subagent.status' = 'Running';

CREATE TABLE tool_calls (
    session TEXT NOT NULL,
    id TEXT NOT NULL,
    item INTEGER NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER,
    paths TEXT NOT NULL,
    title TEXT NOT NULL,
    output TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (session, id)
);
CREATE INDEX tool_calls_by_item ON tool_calls (session, item);
CREATE INDEX running_tool_calls ON tool_calls (session) WHERE ended IS NULL;

CREATE TABLE asks (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    settlement TEXT
);
CREATE INDEX open_asks ON asks (session) WHERE settlement IS NULL;

-- Every command that was carried out, so that a retry is recognised. It outlives its session.
CREATE TABLE commands (id TEXT PRIMARY KEY, session TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE grants (bot TEXT NOT NULL, rule TEXT NOT NULL, UNIQUE (bot, rule));

CREATE TABLE workers (mark TEXT PRIMARY KEY, footprint TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE unknown_lines (session TEXT NOT NULL, at INTEGER NOT NULL, line TEXT NOT NULL);
