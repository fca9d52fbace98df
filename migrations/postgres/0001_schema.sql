-- Keep this in step with ../sqlite: the two differ in types and storage options alone.
-- A fact held from revision valid_from until just before valid_to, which is NULL while it holds.
-- Times are microseconds since 1970.

-- The one row that each commit locks.
CREATE TABLE head (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    revision BIGINT NOT NULL,
    time BIGINT NOT NULL,
    sequence BIGINT NOT NULL,
    hash TEXT NOT NULL,
    last_id BIGINT NOT NULL,
    instance TEXT NOT NULL,
    session_key TEXT NOT NULL
);

CREATE TABLE revisions (
    revision BIGINT PRIMARY KEY,
    time BIGINT NOT NULL,
    topic TEXT NOT NULL
);
CREATE INDEX revisions_by_time ON revisions (time, revision);

CREATE TABLE events (
    sequence BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    time BIGINT NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    action TEXT COLLATE "C" NOT NULL,
    subject TEXT NOT NULL,
    assets TEXT NOT NULL,
    state_before TEXT,
    state_after TEXT,
    hash TEXT NOT NULL
);
CREATE INDEX events_by_revision ON events (revision, sequence);
CREATE INDEX events_by_actor ON events (actor, sequence);
CREATE INDEX events_by_action ON events (action, sequence);
CREATE INDEX events_by_actor_and_action ON events (actor, action, sequence);

CREATE TABLE event_assets (
    asset TEXT COLLATE "C" NOT NULL,
    sequence BIGINT NOT NULL,
    PRIMARY KEY (asset, sequence)
);

-- The revisions that last wrote through Atlas's API, and that last changed its types.
CREATE TABLE atlas_head (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    revision BIGINT NOT NULL,
    types_revision BIGINT NOT NULL
);

CREATE TABLE atlas_types (
    name TEXT COLLATE "C" PRIMARY KEY,
    body BYTEA NOT NULL
);

-- An entity as it was reported, or what was added to one that is derived from an asset.
CREATE TABLE atlas_entities (
    guid TEXT COLLATE "C" PRIMARY KEY,
    type_name TEXT COLLATE "C" NOT NULL,
    -- The dataset or schema that it is, or is a column of.
    home TEXT COLLATE "C",
    -- The asset that its GUID was derived from.
    origin BIGINT,
    is_classified BOOLEAN NOT NULL,
    body BYTEA NOT NULL
);
CREATE INDEX atlas_entities_by_type ON atlas_entities (type_name, guid);
CREATE INDEX atlas_entities_by_home ON atlas_entities (home) WHERE home IS NOT NULL;
CREATE INDEX atlas_entities_by_origin ON atlas_entities (origin) WHERE origin IS NOT NULL;
CREATE INDEX atlas_entities_classified ON atlas_entities (guid) WHERE is_classified;
CREATE INDEX events_by_entity ON events (subject, sequence) WHERE substr(action, 1, 7) = 'entity.';

-- A hash of each unique attribute of an active entity.
CREATE TABLE atlas_keys (
    key BIGINT NOT NULL,
    guid TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (guid, key)
);
CREATE INDEX atlas_keys_by_key ON atlas_keys (key);

CREATE TABLE atlas_links (
    guid TEXT COLLATE "C" PRIMARY KEY,
    type_name TEXT COLLATE "C" NOT NULL,
    end1 TEXT COLLATE "C" NOT NULL,
    end2 TEXT COLLATE "C" NOT NULL,
    body BYTEA NOT NULL
);
CREATE INDEX atlas_links_by_end1 ON atlas_links (end1);
CREATE INDEX atlas_links_by_end2 ON atlas_links (end2);

-- The parts of a hook's split message, until the last has come.
CREATE TABLE atlas_parts (
    message TEXT COLLATE "C" NOT NULL,
    position BIGINT NOT NULL,
    time BIGINT NOT NULL,
    text TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (message, position)
);

CREATE TABLE users (
    name TEXT COLLATE "C" PRIMARY KEY,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    -- The revision that set the password. A session names it, and ends when it changes.
    password_revision BIGINT NOT NULL
);

CREATE TABLE tokens (
    name TEXT COLLATE "C" PRIMARY KEY,
    role TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- Policies, their services, roles and groups, as JSON.
CREATE TABLE access_documents (
    id BIGINT NOT NULL,
    kind TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    body TEXT COLLATE "C" NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT
);
CREATE UNIQUE INDEX access_documents_by_id ON access_documents (id) WHERE valid_to IS NULL;
CREATE UNIQUE INDEX access_documents_by_name ON access_documents (kind, name) WHERE valid_to IS NULL;
CREATE INDEX access_documents_opened ON access_documents (valid_from);
CREATE INDEX access_documents_closed ON access_documents (valid_to) WHERE valid_to IS NOT NULL;

-- Access decisions and sign-ins, many to a row, in a hash chain of their own.
CREATE TABLE decision_segments (
    number BIGINT PRIMARY KEY,
    count BIGINT NOT NULL,
    first_time BIGINT NOT NULL,
    last_time BIGINT NOT NULL,
    expired TEXT COLLATE "C" NOT NULL,
    hash TEXT COLLATE "C" NOT NULL,
    body BYTEA NOT NULL
);

CREATE TABLE decision_head (
    id BIGINT PRIMARY KEY,
    last BIGINT NOT NULL,
    hash TEXT COLLATE "C" NOT NULL
);

-- A job's identity, and what lists show of it today. A retired job has no status.
CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    project TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    status TEXT,
    version BIGINT NOT NULL,
    -- Of its tokens, with dates left abstract. Another one makes another version.
    fingerprint TEXT NOT NULL,
    -- Of the job exactly as it was sent.
    digest TEXT NOT NULL,
    analyzer TEXT NOT NULL,
    UNIQUE (project, name)
);

-- Each text that a job has had. Those that differ only in layout or dates share a version.
CREATE TABLE job_texts (
    job_id BIGINT NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    version BIGINT NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (job_id, valid_from)
);
CREATE INDEX job_texts_opened ON job_texts (valid_from, job_id);

-- What the analyser made of a job. links is the part that the linker restores at start.
CREATE TABLE resolutions (
    job_id BIGINT NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    analyzer TEXT NOT NULL,
    links BYTEA NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (job_id, valid_from)
);
CREATE INDEX resolutions_opened ON resolutions (valid_from, job_id);
CREATE INDEX resolutions_closed ON resolutions (valid_to) WHERE valid_to IS NOT NULL;

-- What one statement carries from one dataset to another. body holds its column edges.
CREATE TABLE flows (
    id BIGINT PRIMARY KEY,
    job_id BIGINT NOT NULL,
    source TEXT COLLATE "C" NOT NULL,
    target TEXT COLLATE "C" NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    body BYTEA NOT NULL
);
CREATE INDEX flows_by_job ON flows (job_id) WHERE valid_to IS NULL;
CREATE INDEX flows_by_source ON flows (source);
CREATE INDEX flows_by_target ON flows (target);
CREATE INDEX flows_closed ON flows (valid_to) WHERE valid_to IS NOT NULL;

-- The datasets that a job defines, reads and writes.
CREATE TABLE uses (
    job_id BIGINT NOT NULL,
    asset TEXT COLLATE "C" NOT NULL,
    access TEXT NOT NULL,
    is_complete BOOLEAN NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT
);
CREATE INDEX uses_by_job ON uses (job_id);
CREATE INDEX uses_opened ON uses (valid_from);
CREATE INDEX uses_by_asset ON uses (asset, access);
CREATE INDEX uses_incomplete ON uses (asset, access) WHERE NOT is_complete;

-- What people write: tags, profiles, the glossary. asset_id is 0 for what is about no asset.
CREATE TABLE curation (
    id BIGINT PRIMARY KEY,
    kind TEXT COLLATE "C" NOT NULL,
    asset_id BIGINT NOT NULL,
    column_name TEXT NOT NULL,
    name TEXT NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX curation_by_asset ON curation (asset_id);
CREATE INDEX curation_by_kind ON curation (kind);
CREATE INDEX curation_opened ON curation (valid_from);
CREATE INDEX curation_closed ON curation (valid_to) WHERE valid_to IS NOT NULL;

-- Binds a name to an asset's id, with the definition that counts.
CREATE TABLE assets (
    id BIGINT NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    kind TEXT NOT NULL,
    source TEXT COLLATE "C" NOT NULL,
    schema_name TEXT COLLATE "C" NOT NULL,
    layer TEXT COLLATE "C",
    comment TEXT,
    is_defined BOOLEAN NOT NULL,
    column_count BIGINT NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    definition BYTEA,
    PRIMARY KEY (name, valid_from)
);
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
    job_id BIGINT NOT NULL,
    known_as TEXT COLLATE "C" NOT NULL,
    job_key TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (job_id, known_as)
);
CREATE INDEX job_names_by_key ON job_names (job_key);

-- Each name under which runs have been reported. The id is a hash of job and project.
CREATE TABLE run_names (
    id BIGINT PRIMARY KEY,
    job_key TEXT COLLATE "C" NOT NULL,
    job TEXT COLLATE "C" NOT NULL,
    project TEXT COLLATE "C"
);
CREATE INDEX run_names_by_key ON run_names (job_key);

CREATE TABLE runs (
    id TEXT COLLATE "C" PRIMARY KEY,
    name_id BIGINT NOT NULL,
    time BIGINT NOT NULL,
    report TEXT COLLATE "C" NOT NULL
);
CREATE INDEX runs_by_name ON runs (name_id, time, id);
CREATE INDEX runs_by_time ON runs (time, id);

-- What the events of a reported job's latest runs said. The job is made from these.
-- The id is a hash of all but the time, so events that say the same share a row.
CREATE TABLE observations (
    id TEXT COLLATE "C" PRIMARY KEY,
    project TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    run TEXT COLLATE "C" NOT NULL,
    time BIGINT NOT NULL,
    is_complete BIGINT NOT NULL,
    facts BYTEA
);
CREATE INDEX observations_by_job ON observations (project, name);

-- A plain query has a row for each dataset, with no column's name, and one for each column.
CREATE TABLE usage (
    dataset TEXT COLLATE "C" NOT NULL,
    time BIGINT NOT NULL,
    query_id TEXT COLLATE "C" NOT NULL,
    column_name TEXT COLLATE "C" NOT NULL,
    user_name TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (dataset, time, query_id, column_name)
);

-- A replica that syncs a source holds it until claimed_until, and keeps moving that on.
CREATE TABLE sources (
    name TEXT COLLATE "C" PRIMARY KEY,
    settings TEXT COLLATE "C" NOT NULL,
    began_at BIGINT NOT NULL DEFAULT 0,
    claimed_until BIGINT NOT NULL DEFAULT 0,
    last_sync TEXT COLLATE "C"
);

CREATE TABLE statistics (
    asset TEXT COLLATE "C" PRIMARY KEY,
    source TEXT COLLATE "C" NOT NULL,
    figures TEXT COLLATE "C" NOT NULL
);
CREATE INDEX statistics_by_source ON statistics (source);

-- Connections to engines, and webhooks.
CREATE TABLE quality_settings (
    kind TEXT NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, name)
);

CREATE TABLE quality_rules (
    name TEXT COLLATE "C" PRIMARY KEY,
    dataset TEXT COLLATE "C" NOT NULL,
    author TEXT NOT NULL,
    set_name TEXT,
    due_at BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX quality_rules_by_dataset ON quality_rules (dataset, name);
CREATE INDEX quality_rules_by_set ON quality_rules (set_name) WHERE set_name IS NOT NULL;
CREATE INDEX quality_rules_due ON quality_rules (due_at) WHERE due_at IS NOT NULL;

-- slot is the day of a daily rule's result, and empty for one about the whole table.
CREATE TABLE quality_results (
    id BIGINT PRIMARY KEY,
    rule TEXT COLLATE "C" NOT NULL,
    slot TEXT COLLATE "C" NOT NULL,
    dataset TEXT COLLATE "C" NOT NULL,
    day TEXT COLLATE "C" NOT NULL,
    run BIGINT,
    time BIGINT NOT NULL,
    total BIGINT,
    is_current BOOLEAN NOT NULL,
    is_open BOOLEAN NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX quality_results_by_slot ON quality_results (rule, slot, time);
CREATE INDEX quality_results_by_dataset ON quality_results (dataset, id);
CREATE INDEX quality_results_by_run ON quality_results (run, id);
CREATE INDEX quality_results_open ON quality_results (id) WHERE is_open;

-- Jobs' runs that have succeeded, until the rules of what they wrote are queued.
CREATE TABLE quality_triggers (
    run_id TEXT COLLATE "C" PRIMARY KEY,
    report TEXT NOT NULL
);

CREATE TABLE quality_runs (
    id BIGINT PRIMARY KEY,
    state TEXT NOT NULL,
    time BIGINT NOT NULL,
    attempt BIGINT NOT NULL DEFAULT 0,
    claimed_until BIGINT NOT NULL DEFAULT 0,
    rules TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX quality_runs_by_state ON quality_runs (state, id);

CREATE TABLE quality_incidents (
    id BIGINT PRIMARY KEY,
    state TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX quality_incidents_by_state ON quality_incidents (state, id);

CREATE TABLE quality_alerts (
    id BIGINT PRIMARY KEY,
    time BIGINT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE quality_deliveries (
    alert_id BIGINT NOT NULL,
    webhook TEXT COLLATE "C" NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    attempts BIGINT NOT NULL DEFAULT 0,
    due_at BIGINT NOT NULL DEFAULT 0,
    error TEXT,
    PRIMARY KEY (alert_id, webhook)
);
CREATE INDEX quality_deliveries_waiting ON quality_deliveries (webhook, alert_id) WHERE state = 'waiting';
