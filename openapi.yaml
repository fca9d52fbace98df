openapi: 3.1.0
info:
  title: Catchment
  description: Metadata governance and column lineage for Hive and Spark warehouses, in one binary
  license:
    name: Apache-2.0
    identifier: Apache-2.0
  version: 0.1.0
paths:
  /api/v1/assets:
    get:
      tags:
      - assets
      summary: Lists datasets by source, schema, layer and kind.
      operationId: list_assets
      parameters:
      - name: source
        in: query
        required: false
        schema:
          type: string
      - name: schema
        in: query
        required: false
        schema:
          type: string
      - name: layer
        in: query
        required: false
        schema:
          type: string
      - name: kind
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/AssetKind'
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 100 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AssetList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/assets/{name}:
    get:
      tags:
      - assets
      summary: A dataset or column, with the jobs that define, write and read it.
      operationId: get_asset
      parameters:
      - name: name
        in: path
        description: Percent-encoded, `/` included
        required: true
        schema:
          type: string
      - name: as_of
        in: query
        description: A revision or an RFC 3339 time.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Asset'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    patch:
      tags:
      - assets
      summary: Edits what people have written about a dataset or column. A clash with another edit is a 409.
      operationId: edit_asset
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileEdit'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/assets/{name}/statistics:
    get:
      tags:
      - sources
      summary: A table's size and partitions, as its live catalog last gave them.
      operationId: get_statistics
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Statistics'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/assets/{name}/tags/{tag}:
    get:
      tags:
      - tags
      summary: Each way by which a tag comes to an asset.
      operationId: tag_arrivals
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: tag
        in: path
        required: true
        schema:
          type: string
      - name: as_of
        in: query
        description: A revision or an RFC 3339 time.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TagArrivals'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    put:
      tags:
      - tags
      summary: Sets a tag on a dataset or column. The body may be left out.
      operationId: set_tag
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: tag
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: query
        description: The `revision` of the reply that was edited. A clash with a later edit is refused.
        required: false
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/Tagging'
              - type: 'null'
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
    delete:
      tags:
      - tags
      summary: Takes off a tag that was set here, or else clears a residual one.
      operationId: remove_tag
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: tag
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: query
        description: The `revision` of the reply that was edited. A clash with a later edit is refused.
        required: false
        schema:
          type: integer
          format: int64
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/assets/{name}/terms/{id}:
    put:
      tags:
      - glossary
      summary: Binds a dataset or column to a term.
      operationId: bind_term
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
    delete:
      tags:
      - glossary
      summary: Unbinds a dataset or column from a term.
      operationId: unbind_term
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/audit:
    get:
      tags:
      - audit
      summary: Who changed what, and when.
      operationId: list_events
      parameters:
      - name: asset
        in: query
        description: Events that touched this dataset, or this column's dataset.
        required: false
        schema:
          type: string
      - name: actor
        in: query
        required: false
        schema:
          type: string
      - name: action
        in: query
        required: false
        schema:
          type: string
      - name: from
        in: query
        description: The first revision or RFC 3339 time to include.
        required: false
        schema:
          type: string
      - name: to
        in: query
        description: The last revision or RFC 3339 time to include.
        required: false
        schema:
          type: string
      - name: before
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: integer
          format: int64
      - name: limit
        in: query
        description: 100 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - auditor
  /api/v1/coverage:
    get:
      tags:
      - jobs
      summary: How many jobs are understood, and what stands in the way of the rest.
      operationId: coverage
      parameters:
      - name: project
        in: query
        description: All projects unless given.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coverage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/glossary:
    get:
      tags:
      - glossary
      summary: The glossary's categories, and a page of its terms.
      operationId: get_glossary
      parameters:
      - name: q
        in: query
        description: A part of a term's name, synonym or definition.
        required: false
        schema:
          type: string
      - name: category
        in: query
        description: Terms in this category, or in one below it.
        required: false
        schema:
          type: string
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 100 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Glossary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/glossary/categories/{id}:
    put:
      tags:
      - glossary
      summary: Defines a category. Replacing one takes the `revision` at which it was read.
      operationId: put_category
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: query
        description: The `revision` of the reply that was edited. A clash with a later edit is refused.
        required: false
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Category'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
    delete:
      tags:
      - glossary
      summary: Deletes a category that nothing uses.
      operationId: delete_category
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/glossary/terms/{id}:
    get:
      tags:
      - glossary
      summary: A term, with the assets that are bound to it.
      operationId: get_term
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TermPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    put:
      tags:
      - glossary
      summary: Defines a term. Replacing one takes the `revision` at which it was read.
      operationId: put_term
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: query
        description: The `revision` of the reply that was edited. A clash with a later edit is refused.
        required: false
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Term'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
    delete:
      tags:
      - glossary
      summary: Deletes a term that nothing uses.
      operationId: delete_term
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/hooks/azkaban:
    get:
      tags:
      - hooks
      summary: Takes an Azkaban job callback.
      operationId: azkaban_callback
      parameters:
      - name: server
        in: query
        description: Tells apart the executions of several Azkabans.
        required: false
        schema:
          type: string
      - name: project
        in: query
        required: false
        schema:
          type: string
      - name: flow
        in: query
        required: true
        schema:
          type: string
      - name: executionId
        in: query
        required: true
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: job
        in: query
        required: true
        schema:
          type: string
      - name: status
        in: query
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/hooks/dolphinscheduler:
    post:
      tags:
      - hooks
      summary: Takes DolphinScheduler's HTTP alert.
      operationId: dolphinscheduler_alert
      parameters:
      - name: timezone
        in: query
        description: 'The zone of DolphinScheduler''s times, such as `Asia/Shanghai`: this server''s unless given.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/hooks/hive:
    post:
      tags:
      - hooks
      summary: Takes lines of HiveServer2's log, and reads those of its `LineageLogger`.
      operationId: hive_log
      parameters:
      - name: source
        in: query
        description: 'The source of the engine''s tables: `default` unless given.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/hooks/kyuubi:
    post:
      tags:
      - hooks
      summary: Takes lines of Kyuubi's or Spark's event log, and reads those of Kyuubi's lineage plugin.
      operationId: kyuubi_log
      parameters:
      - name: source
        in: query
        description: 'The source of the engine''s tables: `default` unless given.'
        required: false
        schema:
          type: string
      requestBody:
        content:
          text/plain:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/hooks/trino:
    post:
      tags:
      - hooks
      summary: Takes an event of Trino's HTTP event listener.
      operationId: trino_event
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/jobs:
    get:
      tags:
      - jobs
      summary: Lists jobs.
      operationId: list_jobs
      parameters:
      - name: project
        in: query
        required: false
        schema:
          type: string
      - name: status
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/JobStatus'
      - name: q
        in: query
        description: A part of the name, in any case of A to Z.
        required: false
        schema:
          type: string
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 100 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    post:
      tags:
      - jobs
      summary: Stores a job or DDL, and retires the edges of its earlier version.
      description: SQL that can't be read gives diagnostics, not an error.
      operationId: submit_job
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobSubmission'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/jobs/batch:
    post:
      tags:
      - jobs
      summary: Stores and retires many jobs in one revision.
      operationId: submit_batch
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobBatch'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/jobs/{project}/{name}:
    get:
      tags:
      - jobs
      summary: A job, with its script, versions and diagnostics.
      operationId: get_job
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        description: Percent-encoded, `/` included
        required: true
        schema:
          type: string
      - name: as_of
        in: query
        description: A revision or an RFC 3339 time. A version's `revision` shows that version.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    delete:
      tags:
      - jobs
      summary: Retires a job with its edges and definitions. Their history stays.
      operationId: retire_job
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        description: Percent-encoded, `/` included
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/lineage:
    get:
      tags:
      - assets
      summary: Where a dataset or column comes from, or where it goes.
      operationId: lineage
      parameters:
      - name: asset
        in: query
        description: A dataset gives lineage between datasets, and a column lineage between columns.
        required: true
        schema:
          type: string
      - name: direction
        in: query
        description: '`upstream` unless given.'
        required: false
        schema:
          type: string
          enum:
          - upstream
          - downstream
          - both
      - name: depth
        in: query
        description: How many hops to follow; all unless given.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: rows
        in: query
        description: For a column, also follow the edges that decide which rows are written.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        description: 'The most nodes to give: 2,000 unless given; at most 100,000.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: as_of
        in: query
        description: A revision or an RFC 3339 time.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lineage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    post:
      tags:
      - hooks
      summary: Takes an OpenLineage run, job or dataset event.
      operationId: openlineage_event
      requestBody:
        content:
          application/json:
            schema:
              type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/lineage/batch:
    post:
      tags:
      - hooks
      summary: Takes OpenLineage events. Those that can be read count, whatever the others are.
      operationId: openlineage_batch
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EventBatchReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/login:
    post:
      tags:
      - accounts
      summary: Signs in.
      operationId: login
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Credentials'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/me:
    get:
      tags:
      - accounts
      summary: Who the caller is.
      operationId: me
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Account'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
        - hook
  /api/v1/me/password:
    put:
      tags:
      - accounts
      summary: Changes the caller's password, which ends all of the caller's sessions.
      operationId: change_password
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PasswordChange'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
        - hook
  /api/v1/runs:
    get:
      tags:
      - runs
      summary: Lists the runs of one job, of those that write a dataset, or of all.
      operationId: list_runs
      parameters:
      - name: job
        in: query
        description: A job's name. Without it or `asset`, the runs of all jobs are listed.
        required: false
        schema:
          type: string
      - name: asset
        in: query
        description: A dataset, for the runs of all the jobs that write it.
        required: false
        schema:
          type: string
      - name: project
        in: query
        description: 'The project of `job`: `default` unless given.'
        required: false
        schema:
          type: string
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 100 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    post:
      tags:
      - runs
      summary: Reports a run. It finds its job by name, now or when that job arrives.
      operationId: report_run
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunReport'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/runs/batch:
    post:
      tags:
      - runs
      summary: Reports many runs.
      operationId: report_runs
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items:
                $ref: '#/components/schemas/RunReport'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HookReceipt'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - hook
  /api/v1/runs/latest:
    post:
      tags:
      - runs
      summary: The latest run that wrote each of many datasets.
      operationId: latest_runs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LatestRunsRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LatestRuns'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/search:
    get:
      tags:
      - assets
      summary: Finds datasets by their names and comments, and by those of their columns.
      operationId: search
      parameters:
      - name: q
        in: query
        description: Words, or parts of words, of names and comments.
        required: true
        schema:
          type: string
      - name: kind
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/AssetKind'
      - name: source
        in: query
        required: false
        schema:
          type: string
      - name: schema
        in: query
        required: false
        schema:
          type: string
      - name: layer
        in: query
        required: false
        schema:
          type: string
      - name: offset
        in: query
        description: How many hits to skip; at most 10,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: limit
        in: query
        description: 20 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SearchResults'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/sources:
    get:
      tags:
      - sources
      summary: Lists the sources that have settings, with the result of each one's last sync.
      operationId: list_sources
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SourceList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/sources/{name}:
    put:
      tags:
      - sources
      summary: Sets a source's aliases and live catalog. Lineage that hooks reported earlier follows.
      operationId: put_source
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SourceSettings'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
    delete:
      tags:
      - sources
      summary: Deletes a source's settings, and the definitions that were read from its catalog.
      operationId: delete_source
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/sources/{name}/sync:
    post:
      tags:
      - sources
      summary: Reads a source's catalog now. If that fails, nothing is removed, and the reply is 503.
      operationId: sync_source
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SyncResult'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/summary:
    get:
      tags:
      - assets
      summary: The whole catalog in figures, with its sources, schemas and layers.
      operationId: summary
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/tag-overlay:
    post:
      tags:
      - tags
      summary: The tags of many datasets and of their columns at once.
      operationId: tag_overlay
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TagOverlayRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TagOverlay'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/tag-rules:
    get:
      tags:
      - tags
      summary: Lists what stewards have decided about edges.
      operationId: list_tag_rules
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TagRuleList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    put:
      tags:
      - tags
      summary: Blocks a tag on an edge, or says that the edge hides the value.
      operationId: put_tag_rule
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TagRule'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
    delete:
      tags:
      - tags
      summary: Withdraws a rule.
      operationId: delete_tag_rule
      parameters:
      - name: from
        in: query
        description: Left out for every edge into `to`.
        required: false
        schema:
          type: string
      - name: to
        in: query
        required: true
        schema:
          type: string
      - name: tag
        in: query
        description: It holds for the tags below this one too. Left out for every tag.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/tags:
    get:
      tags:
      - tags
      summary: Lists the tags, with how far each reaches.
      operationId: list_tags
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TagList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/tags/{tag}:
    get:
      tags:
      - tags
      summary: A tag, with how far it reaches.
      operationId: get_tag
      parameters:
      - name: tag
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tag'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
    put:
      tags:
      - tags
      summary: Defines or changes a tag.
      operationId: define_tag
      parameters:
      - name: tag
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: query
        description: The `revision` of the reply that was edited. A clash with a later edit is refused.
        required: false
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TagSettings'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
    delete:
      tags:
      - tags
      summary: Deletes a tag that nothing uses.
      operationId: delete_tag
      parameters:
      - name: tag
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: query
        description: The `revision` of the reply that was edited. A clash with a later edit is refused.
        required: false
        schema:
          type: integer
          format: int64
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
  /api/v1/tags/{tag}/assets:
    get:
      tags:
      - tags
      summary: The datasets and columns that have a tag or one below it, with origin and path.
      operationId: tagged_assets
      parameters:
      - name: tag
        in: path
        required: true
        schema:
          type: string
      - name: form
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Masking'
      - name: inherited
        in: query
        required: false
        schema:
          type: boolean
      - name: residual
        in: query
        required: false
        schema:
          type: boolean
      - name: as_of
        in: query
        description: A revision or an RFC 3339 time.
        required: false
        schema:
          type: string
      - name: offset
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: limit
        in: query
        description: 100 unless given; at most 1,000.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaggedList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/tokens:
    get:
      tags:
      - accounts
      summary: Lists the API tokens that are in force.
      operationId: list_tokens
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TokenList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
    post:
      tags:
      - accounts
      summary: Issues a named API token, which holds until it is revoked.
      operationId: create_token
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TokenRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedToken'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/tokens/{name}:
    delete:
      tags:
      - accounts
      summary: Revokes an API token.
      operationId: revoke_token
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/url-tokens:
    post:
      tags:
      - accounts
      summary: Makes a token that is sent as `?token=`, and opens one hook. It is revoked as any other.
      operationId: create_url_token
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UrlTokenRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedToken'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/usage:
    get:
      tags:
      - runs
      summary: Who has read a dataset or a column in plain queries.
      operationId: get_usage
      parameters:
      - name: asset
        in: query
        description: A dataset or a column.
        required: true
        schema:
          type: string
      - name: days
        in: query
        description: 'How many days to look back: 30 unless given.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Usage'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /api/v1/users:
    get:
      tags:
      - accounts
      summary: Lists the users.
      operationId: list_users
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UserList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/users/{name}:
    put:
      tags:
      - accounts
      summary: Makes or changes a user.
      operationId: put_user
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserSettings'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
    delete:
      tags:
      - accounts
      summary: Removes a user. The last admin stays.
      operationId: delete_user
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Written'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /healthz:
    get:
      tags:
      - health
      summary: Whether the process runs.
      operationId: live
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      tags:
      - health
      summary: This replica's metrics, in the OpenMetrics text format.
      operationId: metrics
      responses:
        '200':
          content:
            application/openmetrics-text:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
        - steward
        - auditor
        - viewer
  /readyz:
    get:
      tags:
      - health
      summary: Whether the database answers, and the graph and the index follow it.
      operationId: ready
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Account:
      type: object
      description: A user, or an API token as `token:NAME`.
      required:
      - name
      - role
      properties:
        name:
          type: string
        role:
          $ref: '#/components/schemas/Role'
    Asset:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - id
        - profile
        - tags
        - columns
        - defined_by
        - written_by
        - read_by
        - truncated
        - revision
        properties:
          columns:
            type: array
            items:
              $ref: '#/components/schemas/AssetColumn'
          defined_by:
            type: array
            items:
              $ref: '#/components/schemas/JobName'
          format:
            type:
            - string
            - 'null'
          id:
            type: integer
            format: int64
            description: The dataset's identity. It outlasts `DROP` and `CREATE`, a rename and a swap.
          location:
            type:
            - string
            - 'null'
          origin:
            oneOf:
            - $ref: '#/components/schemas/Origin'
              description: Where its columns are known from. Missing if jobs only mention it.
            - type: 'null'
          place:
            oneOf:
            - $ref: '#/components/schemas/Place'
              description: Where it is defined.
            - type: 'null'
          profile:
            $ref: '#/components/schemas/Profile'
          read_by:
            type: array
            items:
              $ref: '#/components/schemas/JobName'
          revision:
            type: integer
            format: int64
            description: The revision that the page shows.
          tags:
            type: array
            items:
              $ref: '#/components/schemas/AssetTag'
            description: Its own and those that it inherits. A dataset does not repeat its columns' tags.
          truncated:
            type: boolean
            description: Whether one of the lists of jobs was cut off at 1,000.
          written_by:
            type: array
            items:
              $ref: '#/components/schemas/JobName'
      description: An asset's page. A column's page is its dataset's, narrowed to that column.
    AssetColumn:
      type: object
      required:
      - name
      - data_type
      - is_partition
      - profile
      - tags
      properties:
        comment:
          type:
          - string
          - 'null'
        data_type:
          type: string
          description: Empty if it is not known.
        is_partition:
          type: boolean
        name:
          type: string
        profile:
          $ref: '#/components/schemas/Profile'
        tags:
          type: array
          items:
            $ref: '#/components/schemas/AssetTag'
    AssetKind:
      type: string
      enum:
      - table
      - view
      - column
      - path
      - topic
      - cube
      - chart
      - dashboard
    AssetList:
      type: object
      description: Datasets in order of name.
      required:
      - assets
      properties:
        assets:
          type: array
          items:
            $ref: '#/components/schemas/AssetSummary'
        next:
          type:
          - string
          - 'null'
          description: Set if there are more.
    AssetSummary:
      type: object
      description: What every list says of an asset.
      required:
      - name
      - kind
      - source
      - schema
      - dataset
      properties:
        column:
          type:
          - string
          - 'null'
          description: Set for a column.
        comment:
          type:
          - string
          - 'null'
        dataset:
          type: string
          description: The name of the dataset that it is, or is a column of.
        kind:
          $ref: '#/components/schemas/AssetKind'
        layer:
          type:
          - string
          - 'null'
          description: '`ods`, `dim`, `dwd`, `dwm`, `dws`, `dwt` or `ads`, where the table''s or schema''s name says so.'
        name:
          type: string
          description: '`schema.table` or `schema.table.column`, after `source:` outside the default source.'
        schema:
          type: string
          description: Empty for the kinds that have none, such as paths.
        source:
          type: string
    AssetTag:
      allOf:
      - $ref: '#/components/schemas/TagBadge'
      - type: object
        required:
        - origin
        - path
        - fields
        - attributes
        - origins
        properties:
          attributes:
            type: object
            additionalProperties: {}
            propertyNames:
              type: string
          fields:
            type: array
            items:
              type: string
            description: The parts that it is on. Empty for the whole value.
          origin:
            type: string
            description: The asset on which it was set.
          origins:
            type: integer
            format: int32
            description: How many origins it comes from in all.
            minimum: 0
          path:
            type: array
            items:
              type: string
            description: The assets from the origin to this one.
          term:
            type:
            - string
            - 'null'
            description: The glossary term that brought it there.
    AuditEvent:
      type: object
      required:
      - sequence
      - revision
      - time
      - actor
      - action
      - subject
      - assets
      - hash
      properties:
        action:
          type: string
          description: Such as `job.create`, `asset.update` or `token.revoke`.
        actor:
          type: string
        after:
          type:
          - object
          - 'null'
        assets:
          type: array
          items:
            type: string
          description: The datasets that it touched.
        before:
          type:
          - object
          - 'null'
        hash:
          type: string
          description: SHA-256 of this event and the hash before it, in hexadecimal.
        revision:
          type: integer
          format: int64
        sequence:
          type: integer
          format: int64
          description: Its place in the hash chain. A revision has one event or more.
        subject:
          type: string
          description: The name of the job, asset, user or token.
        time:
          type: string
          format: date-time
    AuditPage:
      type: object
      required:
      - events
      properties:
        events:
          type: array
          items:
            $ref: '#/components/schemas/AuditEvent'
          description: The latest first.
        next:
          type:
          - integer
          - 'null'
          format: int64
          description: Set if there are more.
    BatchReceipt:
      type: object
      required:
      - revision
      - created
      - updated
      - unchanged
      - retired
      properties:
        created:
          type: integer
          format: int32
          minimum: 0
        retired:
          type: integer
          format: int32
          minimum: 0
        revision:
          type: integer
          format: int64
        unchanged:
          type: integer
          format: int32
          minimum: 0
        updated:
          type: integer
          format: int32
          minimum: 0
    Category:
      type: object
      properties:
        description:
          type: string
          default: ''
        extra:
          description: Kept for an adapter, and never read.
        name:
          type: string
          description: Its id, unless given.
          default: ''
        parent:
          type:
          - string
          - 'null'
          description: The id of the category that it is in.
          default: null
      additionalProperties: false
    Cause:
      type: string
      description: Why something could not be resolved. Coverage counts diagnostics by this.
      enum:
      - sql_syntax
      - unsupported_sql
      - limit_exceeded
      - unknown_variable
      - unknown_table
      - unknown_column
      - ambiguous_column
      - column_count
      - conflicting_definitions
      - unreadable_file
      - shell_syntax
      - unsupported_shell
      - opaque_code
    Certainty:
      type: string
      enum:
      - certain
      - approximate
      - inferred
      - ambiguous
    ColumnMatch:
      type: object
      required:
      - name
      - name_marks
      - comment
      - comment_marks
      properties:
        comment:
          type: string
          description: Empty if it has none.
        comment_marks:
          type: array
          items:
            $ref: '#/components/schemas/Mark'
        name:
          type: string
        name_marks:
          type: array
          items:
            $ref: '#/components/schemas/Mark'
    Count:
      type: object
      description: How many things have one value.
      required:
      - name
      - count
      properties:
        count:
          type: integer
          format: int64
        name:
          type: string
    Coverage:
      type: object
      description: How much of a set of jobs is understood, and what stands in the way of the rest.
      required:
      - complete
      - partial
      - opaque
      - failed
      - causes
      - tables_without_ddl
      properties:
        causes:
          type: object
          description: Errors and warnings, counted by cause.
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
            description: Why something could not be resolved. Coverage counts diagnostics by this.
            enum:
            - sql_syntax
            - unsupported_sql
            - limit_exceeded
            - unknown_variable
            - unknown_table
            - unknown_column
            - ambiguous_column
            - column_count
            - conflicting_definitions
            - unreadable_file
            - shell_syntax
            - unsupported_shell
            - opaque_code
        complete:
          type: integer
          minimum: 0
        failed:
          type: integer
          minimum: 0
        opaque:
          type: integer
          minimum: 0
        partial:
          type: integer
          minimum: 0
        tables_without_ddl:
          type: object
          description: Each table that has no definition, and how many jobs use it.
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
    Credentials:
      type: object
      required:
      - username
      - password
      properties:
        password:
          type: string
        username:
          type: string
    Diagnostic:
      type: object
      description: Something that could not be resolved, and where it stands.
      required:
      - place
      - severity
      - cause
      - message
      - excerpt
      properties:
        cause:
          $ref: '#/components/schemas/Cause'
        excerpt:
          type: string
          description: The line of source text that it is about. May be empty.
        highlight:
          type:
          - array
          - 'null'
          items: false
          prefixItems:
          - type: integer
            format: int32
            minimum: 0
          - type: integer
            format: int32
            minimum: 0
          description: The bytes of `excerpt` to point at.
        message:
          type: string
        place:
          $ref: '#/components/schemas/Place'
        severity:
          $ref: '#/components/schemas/Severity'
    EdgeKind:
      type: string
      description: |-
        `table` joins two datasets. `filter`, `join`, `group` and `sort` are row edges, from a column
        to a dataset. The others are value edges, between columns.
      enum:
      - table
      - sort
      - group
      - join
      - filter
      - window
      - condition
      - identity
      - transformation
      - aggregation
    EventBatchReceipt:
      type: object
      description: The reply to a batch of OpenLineage events, as that specification has it.
      required:
      - status
      - summary
      - failed_events
      properties:
        failed_events:
          type: array
          items:
            $ref: '#/components/schemas/FailedEvent'
        status:
          type: string
          description: '`success` or `partial_success`.'
        summary:
          $ref: '#/components/schemas/EventCounts'
    EventCounts:
      type: object
      required:
      - received
      - successful
      - failed
      properties:
        failed:
          type: integer
          minimum: 0
        received:
          type: integer
          minimum: 0
        successful:
          type: integer
          minimum: 0
    FailedEvent:
      type: object
      required:
      - index
      - reason
      - retriable
      properties:
        index:
          type: integer
          minimum: 0
        reason:
          type: string
        retriable:
          type: boolean
    Glossary:
      type: object
      required:
      - categories
      - terms
      - revision
      properties:
        categories:
          type: array
          items:
            $ref: '#/components/schemas/GlossaryCategory'
          description: All of them.
        next:
          type:
          - string
          - 'null'
          description: Set if there are more terms.
        revision:
          type: integer
          format: int64
        terms:
          type: array
          items:
            $ref: '#/components/schemas/GlossaryTerm'
          description: In order of id.
    GlossaryCategory:
      allOf:
      - $ref: '#/components/schemas/Category'
      - type: object
        required:
        - id
        properties:
          id:
            type: string
    GlossaryTerm:
      allOf:
      - $ref: '#/components/schemas/Term'
      - type: object
        required:
        - id
        - asset_count
        properties:
          asset_count:
            type: integer
            format: int64
            description: How many datasets and columns are bound to it.
            minimum: 0
          id:
            type: string
    HookReceipt:
      type: object
      description: What a hook's request held. It is on disk.
      required:
      - runs
      - queries
      - unreadable
      properties:
        queries:
          type: integer
          description: Plain queries, counted as usage.
          minimum: 0
        runs:
          type: integer
          minimum: 0
        unreadable:
          type: array
          items:
            $ref: '#/components/schemas/UnreadableEvent'
          description: Lines that look like events and can't be read.
    Hop:
      type: object
      required:
      - job
      - statement
      - kind
      - certainty
      - fields
      - place
      properties:
        certainty:
          $ref: '#/components/schemas/Certainty'
        expression:
          type:
          - string
          - 'null'
          description: Set on value edges.
        fields:
          type: array
          items:
            type: string
        job:
          $ref: '#/components/schemas/JobName'
        kind:
          $ref: '#/components/schemas/EdgeKind'
        masking:
          oneOf:
          - $ref: '#/components/schemas/Masking'
            description: Set on value edges.
          - type: 'null'
        place:
          $ref: '#/components/schemas/Place'
          description: Where the expression stands, or else the statement.
        statement:
          $ref: '#/components/schemas/StepKind'
    IssuedToken:
      type: object
      required:
      - token
      - revision
      properties:
        revision:
          type: integer
          format: int64
        token:
          type: string
          description: 'Shown only here. Send it as `Authorization: Bearer`.'
    JobBatch:
      type: object
      description: Jobs of one project, stored together or not at all.
      required:
      - project
      properties:
        jobs:
          type: array
          items:
            type: object
          description: Self-contained jobs, as `catchment ingest` makes them from files.
        project:
          type: string
        retire:
          type: array
          items:
            type: string
          description: The names of jobs to retire.
      additionalProperties: false
    JobCounts:
      type: object
      required:
      - complete
      - partial
      - opaque
      - failed
      properties:
        complete:
          type: integer
          format: int64
        failed:
          type: integer
          format: int64
        opaque:
          type: integer
          format: int64
        partial:
          type: integer
          format: int64
    JobFile:
      type: object
      required:
      - name
      - text
      properties:
        name:
          type: string
          description: The `file` of places in it.
        text:
          type: string
    JobList:
      type: object
      description: Jobs in order of project and name.
      required:
      - jobs
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/JobSummary'
        next:
          type:
          - string
          - 'null'
          description: Set if there are more.
    JobName:
      type: object
      required:
      - project
      - name
      properties:
        name:
          type: string
          description: For a file, its path from the project's root.
        project:
          type: string
    JobOutcome:
      type: string
      enum:
      - created
      - updated
      - unchanged
      - retired
    JobPage:
      allOf:
      - $ref: '#/components/schemas/JobSummary'
      - type: object
        required:
        - files
        - versions
        - steps
        - defines
        - reads
        - writes
        - diagnostics
        properties:
          defines:
            type: array
            items:
              type: string
          diagnostics:
            type: array
            items:
              $ref: '#/components/schemas/Diagnostic'
          files:
            type: array
            items:
              $ref: '#/components/schemas/JobFile'
            description: Its own file first, then those that it calls. Passwords are removed.
          reads:
            type: array
            items:
              type: string
          steps:
            type: array
            items:
              $ref: '#/components/schemas/JobStep'
          versions:
            type: array
            items:
              $ref: '#/components/schemas/JobVersion'
            description: The latest first.
          writes:
            type: array
            items:
              type: string
    JobReceipt:
      allOf:
      - $ref: '#/components/schemas/JobName'
      - type: object
        required:
        - revision
        - outcome
        - version
        - status
        - reads
        - writes
        - diagnostics
        properties:
          diagnostics:
            type: array
            items:
              $ref: '#/components/schemas/Diagnostic'
          outcome:
            $ref: '#/components/schemas/JobOutcome'
          reads:
            type: array
            items:
              type: string
          revision:
            type: integer
            format: int64
            description: The job is on disk as of this revision.
          status:
            $ref: '#/components/schemas/JobStatus'
          version:
            type: integer
            format: int64
          writes:
            type: array
            items:
              type: string
    JobStatus:
      type: string
      enum:
      - complete
      - partial
      - opaque
      - failed
    JobStep:
      type: object
      description: One statement that moves data.
      required:
      - kind
      - place
      - reads
      - writes
      - complete
      properties:
        complete:
          type: boolean
        kind:
          $ref: '#/components/schemas/StepKind'
        place:
          $ref: '#/components/schemas/Place'
        reads:
          type: array
          items:
            type: string
        writes:
          type: array
          items:
            type: string
    JobSubmission:
      type: object
      description: One job, or DDL. It has either `sql` or `script`.
      required:
      - name
      properties:
        default_schema:
          type:
          - string
          - 'null'
          description: 'The schema of tables named without one: `default` unless given.'
        dialect:
          type:
          - string
          - 'null'
          description: '`hive` unless given.'
        name:
          type: string
        project:
          type:
          - string
          - 'null'
          description: '`default` unless given.'
        script:
          type:
          - string
          - 'null'
          description: A shell script that runs SQL. It is read, never run.
        sql:
          type:
          - string
          - 'null'
        variables:
          type: object
          description: Values for `${name}`.
          additionalProperties:
            type: string
          propertyNames:
            type: string
    JobSummary:
      allOf:
      - $ref: '#/components/schemas/JobName'
      - type: object
        required:
        - version
        - status
        properties:
          status:
            $ref: '#/components/schemas/JobStatus'
          version:
            type: integer
            format: int64
    JobVersion:
      type: object
      required:
      - version
      - revision
      - time
      - actor
      properties:
        actor:
          type: string
        revision:
          type: integer
          format: int64
          description: The revision in which it arrived.
        time:
          type: string
          format: date-time
        version:
          type: integer
          format: int64
    LatestRun:
      type: object
      description: The latest run of any job that writes a dataset.
      required:
      - asset
      - run
      properties:
        asset:
          type: string
        run:
          $ref: '#/components/schemas/Run'
    LatestRuns:
      type: object
      description: In order of name. Datasets without a run are left out.
      required:
      - runs
      properties:
        runs:
          type: array
          items:
            $ref: '#/components/schemas/LatestRun'
    LatestRunsRequest:
      type: object
      required:
      - assets
      properties:
        assets:
          type: array
          items:
            type: string
          description: Up to 1,000 datasets.
    Lineage:
      type: object
      required:
      - nodes
      - edges
      - complete
      - truncated
      - incomplete_jobs
      - revision
      properties:
        complete:
          type: boolean
          description: False if it was cut off, if an edge is not certain, or if there are `incomplete_jobs`.
        edges:
          type: array
          items:
            $ref: '#/components/schemas/LineageEdge'
          description: One for each pair of nodes.
        incomplete_jobs:
          type: array
          items:
            $ref: '#/components/schemas/JobName'
          description: Jobs on the way whose diagnostics say that lineage may be missing here.
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/LineageNode'
          description: The asset asked about comes first.
        revision:
          type: integer
          format: int64
          description: The revision that it shows.
        truncated:
          type: boolean
          description: Whether `depth` or `limit` cut the walk off. The nodes where it did have `has_more`.
    LineageEdge:
      type: object
      required:
      - from
      - to
      - kind
      - certainty
      - fields
      - hops
      properties:
        certainty:
          $ref: '#/components/schemas/Certainty'
          description: That of its most certain hop.
        fields:
          type: array
          items:
            type: string
          description: The parts of `from` that its hops use, as JSON paths. Empty if one uses it whole.
        from:
          type: string
          description: The name of the node that is read.
        hops:
          type: array
          items:
            $ref: '#/components/schemas/Hop'
          description: Each statement that makes this edge.
        kind:
          $ref: '#/components/schemas/EdgeKind'
          description: The strongest of its hops' kinds.
        tags:
          type: array
          items:
            type: string
          description: The tags whose paths take this edge.
        to:
          type: string
          description: The name of the node that is written. It is `from` where a table reads itself.
    LineageNode:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - depth
        - has_more
        properties:
          depth:
            type: integer
            format: int32
            description: 'Hops from the asset asked about: negative upstream, positive downstream.'
          has_more:
            type: boolean
            description: Whether edges beyond it were left out.
          tags:
            type: array
            items:
              $ref: '#/components/schemas/TagBadge'
            description: A column's tags, or those of a dataset and all its columns.
    Mark:
      type: object
      description: A part of a text that matches, in UTF-16 code units.
      required:
      - start
      - end
      properties:
        end:
          type: integer
          minimum: 0
        start:
          type: integer
          minimum: 0
    Masking:
      type: string
      description: How much of a source's value can be read from the target, from all of it to the least.
      enum:
      - raw
      - masked
      - hashed
      - aggregated
      - derived
    Origin:
      type: string
      description: Where a definition comes from. Of two definitions of one table, the lesser origin counts.
      enum:
      - live_catalog
      - engine_event
      - ddl
      - derived
      - markdown
      - inferred
    Partitions:
      type: object
      required:
      - count
      properties:
        count:
          type: integer
          format: int64
        first:
          type:
          - string
          - 'null'
          description: In order of name, such as `dt=2024-05-01`.
        last:
          type:
          - string
          - 'null'
        last_bytes:
          type:
          - integer
          - 'null'
          format: int64
        last_rows:
          type:
          - integer
          - 'null'
          format: int64
    PasswordChange:
      type: object
      required:
      - old_password
      - new_password
      properties:
        new_password:
          type: string
        old_password:
          type: string
      additionalProperties: false
    Place:
      type: object
      description: Lines of a file, counted from 1.
      required:
      - file
      - line
      - end_line
      properties:
        end_line:
          type: integer
          format: int32
          minimum: 0
        file:
          type: string
          description: The path from the project's root.
        line:
          type: integer
          format: int32
          minimum: 0
    Problem:
      type: object
      description: An error, as in RFC 9457.
      required:
      - status
      - title
      - detail
      properties:
        detail:
          type: string
        status:
          type: integer
          format: int32
          minimum: 0
        title:
          type: string
    Profile:
      type: object
      description: What people have written about a dataset or column. What is empty is left out.
      properties:
        certified:
          type: boolean
          default: false
        deprecated:
          type: boolean
          default: false
        description:
          type: string
          default: ''
        domain:
          type: string
          default: ''
        grain:
          type: string
          description: What one row of a dataset stands for.
          default: ''
        labels:
          type: array
          items:
            type: string
          description: Words to find it by. Unlike tags, they need no definition and do not flow.
          default: []
        layer:
          type: string
          description: A dataset's layer, in place of the one that its name gives.
          default: ''
        owners:
          type: array
          items:
            type: string
          description: Users' names, and `group:NAME`. A column without owners has its dataset's.
          default: []
        properties:
          type: object
          default: {}
          additionalProperties: {}
          propertyNames:
            type: string
        table_kind:
          oneOf:
          - $ref: '#/components/schemas/TableKind'
          - type: 'null'
          default: null
        terms:
          type: array
          items:
            type: string
          description: The ids of glossary terms.
          default: []
    ProfileEdit:
      allOf:
      - $ref: '#/components/schemas/Profile'
      - type: object
        properties:
          revision:
            type:
            - integer
            - 'null'
            format: int64
            description: The `revision` of the page that was edited. Without it, only empty fields can be filled.
      description: A field that is left out keeps its value, and null clears it. `properties` go key by key.
    Purpose:
      type: string
      description: A route whose sender may be unable to set a header.
      enum:
      - runs
      - openlineage
      - azkaban
      - dolphinscheduler
      - trino
      - hive
      - kyuubi
    Reader:
      type: object
      required:
      - user
      - queries
      - columns
      - last_read_at
      properties:
        columns:
          type: array
          items:
            type: string
          uniqueItems: true
        last_read_at:
          type: string
          format: date-time
        queries:
          type: integer
          format: int64
        user:
          type: string
          description: Empty where the engine does not say.
    Role:
      type: string
      enum:
      - admin
      - steward
      - auditor
      - viewer
      - hook
    Run:
      allOf:
      - $ref: '#/components/schemas/RunReport'
        description: Where it names no partitions, those that its job's SQL gives for its `date` are filled in.
      - type: object
        required:
        - jobs
        properties:
          jobs:
            type: array
            items:
              $ref: '#/components/schemas/JobName'
            description: |-
              The jobs that it is a run of: none while its name is unknown or ambiguous, and several for
              a whole workflow.
    RunList:
      type: object
      description: Runs, the latest first.
      required:
      - runs
      properties:
        next:
          type:
          - string
          - 'null'
          description: Set if there may be more.
        runs:
          type: array
          items:
            $ref: '#/components/schemas/Run'
    RunPartition:
      type: object
      required:
      - dataset
      - partition
      properties:
        dataset:
          type: string
        partition:
          type: string
          description: Such as `dt=2024-05-01/hour=03`, or `dt>=2024-04-02` for a range.
    RunReport:
      type: object
      description: What is known of one run of a job. Reports with one `id` add up, in any order.
      required:
      - id
      - job
      - state
      properties:
        date:
          type:
          - string
          - 'null'
          format: date
          description: The day whose data it works on.
        ended_at:
          type:
          - string
          - 'null'
          format: date-time
        id:
          type: string
          description: Unique among all runs, such as a UUID.
        is_final:
          type: boolean
          description: Its state, end and message replace those of reports without this mark, as a retry's do.
        job:
          type: string
          description: A job's name or alias, or the path at which its file is deployed.
        message:
          type:
          - string
          - 'null'
          description: Why it failed.
        project:
          type:
          - string
          - 'null'
          description: Decides between jobs of one name.
        reads:
          type: array
          items:
            $ref: '#/components/schemas/RunPartition'
          uniqueItems: true
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        state:
          $ref: '#/components/schemas/RunState'
        user:
          type:
          - string
          - 'null'
        writes:
          type: array
          items:
            $ref: '#/components/schemas/RunPartition'
          uniqueItems: true
    RunState:
      type: string
      description: Where reports of one run differ, the state that is later in this list counts.
      enum:
      - running
      - succeeded
      - killed
      - failed
    SearchHit:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - name_marks
        - comment_marks
        - columns
        properties:
          columns:
            type: array
            items:
              $ref: '#/components/schemas/ColumnMatch'
            description: The columns that match, the best first.
          comment_marks:
            type: array
            items:
              $ref: '#/components/schemas/Mark'
          name_marks:
            type: array
            items:
              $ref: '#/components/schemas/Mark'
      description: A dataset that matches, itself or by its columns.
    SearchResults:
      type: object
      required:
      - hits
      - total
      - facets
      - has_typo
      properties:
        facets:
          type: object
          description: The matches by `kind`, `source`, `schema` and `layer`, the most frequent value first.
          additionalProperties:
            type: array
            items:
              $ref: '#/components/schemas/Count'
          propertyNames:
            type: string
        has_typo:
          type: boolean
          description: Nothing matched as typed, so these match with one typo.
        hits:
          type: array
          items:
            $ref: '#/components/schemas/SearchHit'
          description: The best first.
        total:
          type: integer
          format: int64
          description: How many datasets match, on all pages.
          minimum: 0
    Session:
      type: object
      required:
      - token
      - expires_at
      - user
      properties:
        expires_at:
          type: string
          format: date-time
        token:
          type: string
          description: 'Send it as `Authorization: Bearer`.'
        user:
          $ref: '#/components/schemas/Account'
    Severity:
      type: string
      enum:
      - error
      - warning
      - note
    Source:
      allOf:
      - $ref: '#/components/schemas/SourceSettings'
      - type: object
        required:
        - name
        properties:
          last_sync:
            oneOf:
            - $ref: '#/components/schemas/SyncResult'
            - type: 'null'
          name:
            type: string
    SourceList:
      type: object
      required:
      - sources
      properties:
        sources:
          type: array
          items:
            $ref: '#/components/schemas/Source'
    SourceSettings:
      type: object
      description: A named system, such as a Hive cluster or a MySQL server.
      properties:
        aliases:
          type: array
          items:
            type: string
          description: 'What hooks call it: OpenLineage namespaces, JDBC URLs, and Trino''s or Spark''s catalogs.'
        schemas:
          type: array
          items:
            type: string
          description: The schemas to read, which may end in `*`. All but the engine's own, unless given.
        secret:
          type:
          - string
          - 'null'
          description: |-
            The name of its password: the server's variable `CATCHMENT_SECRET_<NAME>`, or a file in the
            folder `$CATCHMENT_SECRETS`.
        sync_every_minutes:
          type:
          - integer
          - 'null'
          format: int32
          description: How often to read the catalog. Without it, only on request.
          minimum: 0
        url:
          type:
          - string
          - 'null'
          description: Where its live catalog is, without a password. It counts as an alias too.
      additionalProperties: false
    SourceSummary:
      type: object
      required:
      - name
      - schemas
      properties:
        name:
          type: string
        schemas:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: Datasets by schema. Those without one, such as paths, have the empty name.
    Statistics:
      type: object
      description: A table's size, as its catalog last gave it. Figures may be the engine's estimates.
      properties:
        bytes:
          type:
          - integer
          - 'null'
          format: int64
        partitions:
          oneOf:
          - $ref: '#/components/schemas/Partitions'
          - type: 'null'
        rows:
          type:
          - integer
          - 'null'
          format: int64
    StepKind:
      type: string
      enum:
      - query
      - insert
      - create_table
      - create_view
      - load
      - merge
      - update
      - delete
      - transfer
      - opaque
    Summary:
      type: object
      description: The whole catalog in figures.
      required:
      - revision
      - datasets
      - columns
      - column_edges
      - jobs
      - kinds
      - layers
      - sources
      - projects
      properties:
        column_edges:
          type: integer
          format: int64
        columns:
          type: integer
          format: int64
        datasets:
          type: integer
          format: int64
        jobs:
          $ref: '#/components/schemas/JobCounts'
        kinds:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: Datasets by kind.
        layers:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: Datasets by layer, from the raw data onwards.
        projects:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: Jobs by project.
        revision:
          type: integer
          format: int64
        sources:
          type: array
          items:
            $ref: '#/components/schemas/SourceSummary'
    SyncResult:
      type: object
      required:
      - ended_at
      - created
      - updated
      - unchanged
      - removed
      - unreadable
      properties:
        created:
          type: integer
          format: int32
          minimum: 0
        ended_at:
          type: string
          format: date-time
        error:
          type:
          - string
          - 'null'
          description: Set if it failed. Then nothing was removed.
        removed:
          type: integer
          format: int32
          minimum: 0
        unchanged:
          type: integer
          format: int32
          minimum: 0
        unreadable:
          type: array
          items:
            type: string
          description: The first 100 tables whose columns the system would not give. They stay as they were.
        updated:
          type: integer
          format: int32
          minimum: 0
    TableKind:
      type: string
      enum:
      - fact
      - dimension
      - zipper
    Tag:
      allOf:
      - $ref: '#/components/schemas/TagDefinition'
      - type: object
        required:
        - name
        - assets
        - inherited
        - raw
        - residual
        properties:
          assets:
            type: integer
            format: int64
            description: How many datasets and columns have it, or a tag below it.
            minimum: 0
          inherited:
            type: integer
            format: int64
            description: How many of those only inherit it.
            minimum: 0
          name:
            type: string
          raw:
            type: integer
            format: int64
            description: How many of those that inherit it do so raw.
            minimum: 0
          residual:
            type: integer
            format: int64
            minimum: 0
    TagArrivals:
      type: object
      required:
      - arrivals
      properties:
        arrivals:
          type: array
          items:
            $ref: '#/components/schemas/AssetTag'
          description: One for each origin, that which shows most data first.
    TagAttribute:
      type: object
      required:
      - name
      properties:
        name:
          type: string
        required:
          type: boolean
        values:
          type: array
          items:
            type: string
          description: The values that it may have. Empty for any.
      additionalProperties: false
    TagBadge:
      type: object
      description: A tag at an asset, in short. Of several arrivals, it tells of the one that shows most data.
      required:
      - name
      - sensitive
      - form
      - inherited
      - residual
      properties:
        form:
          $ref: '#/components/schemas/Masking'
        inherited:
          type: boolean
        name:
          type: string
        residual:
          type: boolean
          description: The path is retired, but the data that it copied may still be here.
        sensitive:
          type: boolean
    TagDefinition:
      type: object
      required:
      - sensitive
      - description
      - parents
      - attributes
      properties:
        attributes:
          type: array
          items:
            $ref: '#/components/schemas/TagAttribute'
        description:
          type: string
        extra: {}
        parents:
          type: array
          items:
            type: string
        sensitive:
          type: boolean
          description: Whether it, or a tag above it, was declared sensitive.
    TagEffect:
      type: string
      description: '`block` stops the tag. The others say what the edge does where the analyser can''t tell.'
      enum:
      - block
      - masked
      - hashed
      - aggregated
      - derived
    TagList:
      type: object
      required:
      - tags
      - revision
      properties:
        revision:
          type: integer
          format: int64
        tags:
          type: array
          items:
            $ref: '#/components/schemas/Tag'
    TagOverlay:
      type: object
      required:
      - assets
      properties:
        assets:
          type: object
          description: |-
            Each dataset with its tags and its columns', and each column with its own, by full name.
            Those without tags are left out.
          additionalProperties:
            type: array
            items:
              $ref: '#/components/schemas/TagBadge'
          propertyNames:
            type: string
    TagOverlayRequest:
      type: object
      required:
      - assets
      properties:
        as_of:
          type:
          - string
          - 'null'
          description: A revision or an RFC 3339 time.
        assets:
          type: array
          items:
            type: string
          description: Datasets, named as lineage names them.
    TagRule:
      allOf:
      - $ref: '#/components/schemas/TagRuleScope'
      - type: object
        required:
        - effect
        properties:
          effect:
            $ref: '#/components/schemas/TagEffect'
    TagRuleList:
      type: object
      required:
      - rules
      properties:
        rules:
          type: array
          items:
            $ref: '#/components/schemas/TagRule'
    TagRuleScope:
      type: object
      description: The edges that a rule is about. A dataset stands for its columns too.
      required:
      - to
      properties:
        from:
          type:
          - string
          - 'null'
          description: Left out for every edge into `to`.
        tag:
          type:
          - string
          - 'null'
          description: It holds for the tags below this one too. Left out for every tag.
        to:
          type: string
    TagSettings:
      type: object
      description: What is left out keeps its value.
      properties:
        attributes:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/TagAttribute'
          description: A tag that declares none takes any.
        description:
          type:
          - string
          - 'null'
        extra:
          description: Kept for an adapter, and never read.
        parents:
          type:
          - array
          - 'null'
          items:
            type: string
          description: The tags that it is a kind of. It has their attributes, and is sensitive if one of them is.
        sensitive:
          type:
          - boolean
          - 'null'
      additionalProperties: false
    TaggedAsset:
      type: object
      required:
      - name
      - dataset
      - tag
      properties:
        column:
          type:
          - string
          - 'null'
        dataset:
          type: string
        name:
          type: string
        tag:
          $ref: '#/components/schemas/AssetTag'
    TaggedList:
      type: object
      description: In order of dataset and column.
      required:
      - assets
      - total
      properties:
        assets:
          type: array
          items:
            $ref: '#/components/schemas/TaggedAsset'
        next:
          type:
          - integer
          - 'null'
          format: int64
          description: Set if there are more.
          minimum: 0
        total:
          type: integer
          format: int64
          minimum: 0
    Tagging:
      type: object
      description: How a tag is set on an asset.
      properties:
        attributes:
          type: object
          default: {}
          additionalProperties: {}
          propertyNames:
            type: string
        extra:
          description: Kept for an adapter, and never read.
        fields:
          type: array
          items:
            type: string
          description: JSON paths or struct fields of a column, such as `$.common.mid`. Empty for all of it.
          default: []
        propagate:
          type: boolean
          description: Whether it flows downstream.
          default: true
      additionalProperties: false
    Term:
      type: object
      properties:
        categories:
          type: array
          items:
            type: string
          description: The ids of categories.
          default: []
        definition:
          type: string
          default: ''
        extra:
          description: Kept for an adapter, and never read.
        name:
          type: string
          description: Its id, unless given.
          default: ''
        synonyms:
          type: array
          items:
            type: string
          description: Other words for it, which search finds its assets by.
          default: []
        tags:
          type: object
          description: Tags that every asset bound to it gets.
          default: {}
          additionalProperties:
            $ref: '#/components/schemas/Tagging'
          propertyNames:
            type: string
      additionalProperties: false
    TermPage:
      allOf:
      - $ref: '#/components/schemas/GlossaryTerm'
      - type: object
        required:
        - assets
        - revision
        properties:
          assets:
            type: array
            items:
              type: string
            description: The first 1,000 of the assets bound to it, by name.
          revision:
            type: integer
            format: int64
    TokenInfo:
      type: object
      required:
      - name
      - role
      - created_by
      - created_at
      properties:
        created_at:
          type: string
          format: date-time
        created_by:
          type: string
        name:
          type: string
        purpose:
          oneOf:
          - $ref: '#/components/schemas/Purpose'
            description: Set for a token that is sent in the URL of one hook.
          - type: 'null'
        role:
          $ref: '#/components/schemas/Role'
    TokenList:
      type: object
      required:
      - tokens
      properties:
        tokens:
          type: array
          items:
            $ref: '#/components/schemas/TokenInfo'
    TokenRequest:
      type: object
      required:
      - name
      - role
      properties:
        name:
          type: string
        role:
          $ref: '#/components/schemas/Role'
      additionalProperties: false
    UnreadableEvent:
      type: object
      required:
      - line
      - reason
      properties:
        line:
          type: integer
          minimum: 0
        reason:
          type: string
    UrlTokenRequest:
      type: object
      required:
      - name
      - purpose
      properties:
        name:
          type: string
        purpose:
          $ref: '#/components/schemas/Purpose'
      additionalProperties: false
    Usage:
      type: object
      description: Who read an asset in plain queries, the latest reader first.
      required:
      - readers
      properties:
        readers:
          type: array
          items:
            $ref: '#/components/schemas/Reader'
    UserList:
      type: object
      required:
      - users
      properties:
        users:
          type: array
          items:
            $ref: '#/components/schemas/Account'
    UserSettings:
      type: object
      required:
      - role
      properties:
        password:
          type:
          - string
          - 'null'
          description: Required for a new user. Setting it ends the user's sessions.
        role:
          $ref: '#/components/schemas/Role'
      additionalProperties: false
    Written:
      type: object
      description: The reply to a write. It is on disk, and every later read sees it.
      required:
      - revision
      properties:
        revision:
          type: integer
          format: int64
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
