-- Keep this in step with ../postgres: the two differ in types and storage options alone.
-- A fact held from revision valid_from until just before valid_to, which is NULL while it holds.
-- Times are microseconds since 1970.

-- The one row that each commit locks.
CREATE TABLE head (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    revision INTEGER NOT NULL,
    time INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    hash TEXT NOT NULL,
    last_id INTEGER NOT NULL,
    instance TEXT NOT NULL,
    session_key TEXT NOT NULL
) STRICT;

CREATE TABLE revisions (
    revision INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    topic TEXT NOT NULL
) STRICT;
CREATE INDEX revisions_by_time ON revisions (time, revision);

CREATE TABLE events (
    sequence INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    assets TEXT NOT NULL,
    state_before TEXT,
    state_after TEXT,
    hash TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_revision ON events (revision, sequence);
CREATE INDEX events_by_actor ON events (actor, sequence);
CREATE INDEX events_by_action ON events (action, sequence);
CREATE INDEX events_by_actor_and_action ON events (actor, action, sequence);

CREATE TABLE event_assets (
    asset TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    PRIMARY KEY (asset, sequence)
) STRICT, WITHOUT ROWID;

-- The revisions that last wrote through Atlas's API, and that last changed its types.
CREATE TABLE atlas_head (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    revision INTEGER NOT NULL,
    types_revision INTEGER NOT NULL
) STRICT;

CREATE TABLE atlas_types (
    name TEXT PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;

-- An entity as it was reported, or what was added to one that is derived from an asset.
CREATE TABLE atlas_entities (
    guid TEXT PRIMARY KEY,
    type_name TEXT NOT NULL,
    -- The dataset or schema that it is, or is a column of.
    home TEXT,
    -- The asset that its GUID was derived from.
    origin INTEGER,
    is_classified INTEGER NOT NULL,
    body BLOB NOT NULL
) STRICT;
CREATE INDEX atlas_entities_by_type ON atlas_entities (type_name, guid);
CREATE INDEX atlas_entities_by_home ON atlas_entities (home) WHERE home IS NOT NULL;
CREATE INDEX atlas_entities_by_origin ON atlas_entities (origin) WHERE origin IS NOT NULL;
CREATE INDEX atlas_entities_classified ON atlas_entities (guid) WHERE is_classified;
CREATE INDEX events_by_entity ON events (subject, sequence) WHERE substr(action, 1, 7) = 'entity.';

-- A hash of each unique attribute of an active entity.
CREATE TABLE atlas_keys (
    key INTEGER NOT NULL,
    guid TEXT NOT NULL,
    PRIMARY KEY (guid, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX atlas_keys_by_key ON atlas_keys (key);

CREATE TABLE atlas_links (
    guid TEXT PRIMARY KEY,
    type_name TEXT NOT NULL,
    end1 TEXT NOT NULL,
    end2 TEXT NOT NULL,
    body BLOB NOT NULL
) STRICT;
CREATE INDEX atlas_links_by_end1 ON atlas_links (end1);
CREATE INDEX atlas_links_by_end2 ON atlas_links (end2);

-- The parts of a hook's split message, until the last has come.
CREATE TABLE atlas_parts (
    message TEXT NOT NULL,
    position INTEGER NOT NULL,
    time INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (message, position)
) STRICT;

CREATE TABLE users (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    -- The revision that set the password. A session names it, and ends when it changes.
    password_revision INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Policies, their services, roles and groups, as JSON.
CREATE TABLE access_documents (
    id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER
) STRICT;
CREATE UNIQUE INDEX access_documents_by_id ON access_documents (id) WHERE valid_to IS NULL;
CREATE UNIQUE INDEX access_documents_by_name ON access_documents (kind, name) WHERE valid_to IS NULL;
CREATE INDEX access_documents_opened ON access_documents (valid_from);
CREATE INDEX access_documents_closed ON access_documents (valid_to) WHERE valid_to IS NOT NULL;

-- Access decisions and sign-ins, many to a row, in a hash chain of their own.
CREATE TABLE decision_segments (
    number INTEGER PRIMARY KEY,
    count INTEGER NOT NULL,
    first_time INTEGER NOT NULL,
    last_time INTEGER NOT NULL,
    expired TEXT NOT NULL,
    hash TEXT NOT NULL,
    body BLOB NOT NULL
) STRICT;

CREATE TABLE decision_head (
    id INTEGER PRIMARY KEY,
    last INTEGER NOT NULL,
    hash TEXT NOT NULL
) STRICT;

-- A job's identity, and what lists show of it today. A retired job has no status.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT,
    version INTEGER NOT NULL,
    -- Of its tokens, with dates left abstract. Another one makes another version.
    fingerprint TEXT NOT NULL,
    -- Of the job exactly as it was sent.
    digest TEXT NOT NULL,
    analyzer TEXT NOT NULL,
    UNIQUE (project, name)
) STRICT;

-- Each text that a job has had. Those that differ only in layout or dates share a version.
CREATE TABLE job_texts (
    job_id INTEGER NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    version INTEGER NOT NULL,
    actor TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (job_id, valid_from)
) STRICT;
CREATE INDEX job_texts_opened ON job_texts (valid_from, job_id);

-- What the analyser made of a job. links is the part that the linker restores at start.
CREATE TABLE resolutions (
    job_id INTEGER NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    analyzer TEXT NOT NULL,
    links BLOB NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (job_id, valid_from)
) STRICT;
CREATE INDEX resolutions_opened ON resolutions (valid_from, job_id);
CREATE INDEX resolutions_closed ON resolutions (valid_to) WHERE valid_to IS NOT NULL;

-- What one statement carries from one dataset to another. body holds its column edges.
CREATE TABLE flows (
    id INTEGER PRIMARY KEY,
    job_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    body BLOB NOT NULL
) STRICT;
CREATE INDEX flows_by_job ON flows (job_id) WHERE valid_to IS NULL;
CREATE INDEX flows_by_source ON flows (source);
CREATE INDEX flows_by_target ON flows (target);
CREATE INDEX flows_closed ON flows (valid_to) WHERE valid_to IS NOT NULL;

-- The datasets that a job defines, reads and writes.
CREATE TABLE uses (
    job_id INTEGER NOT NULL,
    asset TEXT NOT NULL,
    access TEXT NOT NULL,
    is_complete INTEGER NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER
) STRICT;
CREATE INDEX uses_by_job ON uses (job_id);
CREATE INDEX uses_opened ON uses (valid_from);
CREATE INDEX uses_by_asset ON uses (asset, access);
CREATE INDEX uses_incomplete ON uses (asset, access) WHERE NOT is_complete;

-- What people write: tags, profiles, the glossary. asset_id is 0 for what is about no asset.
CREATE TABLE curation (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    asset_id INTEGER NOT NULL,
    column_name TEXT NOT NULL,
    name TEXT NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX curation_by_asset ON curation (asset_id);
CREATE INDEX curation_by_kind ON curation (kind);
CREATE INDEX curation_opened ON curation (valid_from);
CREATE INDEX curation_closed ON curation (valid_to) WHERE valid_to IS NOT NULL;

-- Binds a name to an asset's id, with the definition that counts.
CREATE TABLE assets (
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    schema_name TEXT NOT NULL,
    layer TEXT,
    comment TEXT,
    is_defined INTEGER NOT NULL,
    column_count INTEGER NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    definition BLOB,
    PRIMARY KEY (name, valid_from)
) STRICT;
CREATE UNIQUE INDEX assets_by_id ON assets (id) WHERE valid_to IS NULL;
CREATE INDEX assets_by_schema ON assets (schema_name, name, source, layer, kind, column_count, valid_to)
    WHERE valid_to IS NULL;
CREATE INDEX assets_by_source ON assets (source, name) WHERE valid_to IS NULL;
CREATE INDEX assets_by_layer ON assets (layer, name) WHERE valid_to IS NULL;
CREATE INDEX assets_by_kind ON assets (kind, name) WHERE valid_to IS NULL;
CREATE INDEX assets_undefined ON assets (name) WHERE valid_to IS NULL AND NOT is_defined;
CREATE INDEX assets_opened ON assets (valid_from, id, name, valid_to);
CREATE INDEX assets_by_past_id ON assets (id, valid_from);
CREATE INDEX assets_closed ON assets (valid_to) WHERE valid_to IS NOT NULL;

-- Each name under which a job's runs may be reported. job_key is the part that must be equal.
CREATE TABLE job_names (
    job_id INTEGER NOT NULL,
    known_as TEXT NOT NULL,
    job_key TEXT NOT NULL,
    PRIMARY KEY (job_id, known_as)
) STRICT, WITHOUT ROWID;
CREATE INDEX job_names_by_key ON job_names (job_key);

-- Each name under which runs have been reported. The id is a hash of job and project.
CREATE TABLE run_names (
    id INTEGER PRIMARY KEY,
    job_key TEXT NOT NULL,
    job TEXT NOT NULL,
    project TEXT
) STRICT;
CREATE INDEX run_names_by_key ON run_names (job_key);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    name_id INTEGER NOT NULL,
    time INTEGER NOT NULL,
    report TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_name ON runs (name_id, time, id);
CREATE INDEX runs_by_time ON runs (time, id);

-- What the events of a reported job's latest runs said. The job is made from these.
-- The id is a hash of all but the time, so events that say the same share a row.
CREATE TABLE observations (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    run TEXT NOT NULL,
    time INTEGER NOT NULL,
    is_complete INTEGER NOT NULL,
    facts BLOB
) STRICT;
CREATE INDEX observations_by_job ON observations (project, name);

-- A plain query has a row for each dataset, with no column's name, and one for each column.
CREATE TABLE usage (
    dataset TEXT NOT NULL,
    time INTEGER NOT NULL,
    query_id TEXT NOT NULL,
    column_name TEXT NOT NULL,
    user_name TEXT NOT NULL,
    PRIMARY KEY (dataset, time, query_id, column_name)
) STRICT, WITHOUT ROWID;

-- A replica that syncs a source holds it until claimed_until, and keeps moving that on.
CREATE TABLE sources (
    name TEXT PRIMARY KEY,
    settings TEXT NOT NULL,
    began_at INTEGER NOT NULL DEFAULT 0,
    claimed_until INTEGER NOT NULL DEFAULT 0,
    last_sync TEXT
) STRICT;

CREATE TABLE statistics (
    asset TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    figures TEXT NOT NULL
) STRICT;
CREATE INDEX statistics_by_source ON statistics (source);

-- Connections to engines, and webhooks.
CREATE TABLE quality_settings (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, name)
) STRICT;

CREATE TABLE quality_rules (
    name TEXT PRIMARY KEY,
    dataset TEXT NOT NULL,
    author TEXT NOT NULL,
    set_name TEXT,
    due_at INTEGER,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX quality_rules_by_dataset ON quality_rules (dataset, name);
CREATE INDEX quality_rules_by_set ON quality_rules (set_name) WHERE set_name IS NOT NULL;
CREATE INDEX quality_rules_due ON quality_rules (due_at) WHERE due_at IS NOT NULL;

-- slot is the day of a daily rule's result, and empty for one about the whole table.
CREATE TABLE quality_results (
    id INTEGER PRIMARY KEY,
    rule TEXT NOT NULL,
    slot TEXT NOT NULL,
    dataset TEXT NOT NULL,
    day TEXT NOT NULL,
    run INTEGER,
    time INTEGER NOT NULL,
    total INTEGER,
    is_current INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX quality_results_by_slot ON quality_results (rule, slot, time);
CREATE INDEX quality_results_by_dataset ON quality_results (dataset, id);
CREATE INDEX quality_results_by_run ON quality_results (run, id);
CREATE INDEX quality_results_open ON quality_results (id) WHERE is_open;

-- Jobs' runs that have succeeded, until the rules of what they wrote are queued.
CREATE TABLE quality_triggers (
    run_id TEXT PRIMARY KEY,
    report TEXT NOT NULL
) STRICT;

CREATE TABLE quality_runs (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL,
    time INTEGER NOT NULL,
    attempt INTEGER NOT NULL DEFAULT 0,
    claimed_until INTEGER NOT NULL DEFAULT 0,
    rules TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX quality_runs_by_state ON quality_runs (state, id);

CREATE TABLE quality_incidents (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX quality_incidents_by_state ON quality_incidents (state, id);

CREATE TABLE quality_alerts (
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE quality_deliveries (
    alert_id INTEGER NOT NULL,
    webhook TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL DEFAULT 0,
    error TEXT,
    PRIMARY KEY (alert_id, webhook)
) STRICT;
CREATE INDEX quality_deliveries_waiting ON quality_deliveries (webhook, alert_id) WHERE state = 'waiting';
