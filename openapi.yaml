openapi: 3.1.0
info:
  title: Catchment
  description: Metadata governance and column lineage for Hive and Spark warehouses, in one binary
  license:
    name: Apache-2.0
    identifier: Apache-2.0
  version: 0.1.0
paths:
  /api/v1/access/batch:
    post:
      tags:
      - access
      summary: Decides many accesses, and logs the decisions.
      operationId: check_access_batch
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccessBatch'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccessDecisions'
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
  /api/v1/access/check:
    post:
      tags:
      - access
      summary: Decides one access, and logs the decision.
      operationId: check_access
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccessQuestion'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccessDecision'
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
  /api/v1/access/exposure:
    get:
      tags:
      - access
      summary: Where sensitive data arrives raw, and who can read it there though not at its origin.
      operationId: exposure_report
      parameters:
      - name: tag
        in: query
        description: A sensitive tag, with those below it.
        required: false
        schema:
          type: string
      - name: user
        in: query
        required: false
        schema:
          type: string
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: integer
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
                $ref: '#/components/schemas/ExposureReport'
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
  /api/v1/access/preview:
    post:
      tags:
      - access
      summary: Which users and jobs a change of policies would cut off. It changes nothing.
      operationId: preview_policies
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PolicyPreviewRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyPreview'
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
  /api/v1/access/readers:
    get:
      tags:
      - access
      summary: Who can read a column, and each of its copies.
      operationId: list_readers
      parameters:
      - name: asset
        in: query
        description: A column, or a dataset.
        required: true
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readers'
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
  /api/v1/access/statement:
    post:
      tags:
      - access
      summary: Decides all that some SQL reads and writes, and can rewrite it with masks and row filters.
      operationId: check_statement
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StatementQuestion'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StatementDecision'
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
  /api/v1/access/trino-rules:
    get:
      tags:
      - access
      summary: The rules for Trino's file-based access control. It takes a `trino_rules` token as `?token=`.
      operationId: trino_rules
      parameters:
      - name: catalogs
        in: query
        description: |-
          Trino's catalogs, each with its source unless that is `default`: `hive,shop:mysql`.
          `hive` unless given.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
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
  /api/v1/analyze:
    post:
      tags:
      - lint
      summary: Analyses and lints SQL or a script against the catalog. Nothing is stored.
      operationId: analyze_draft
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DraftJob'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DraftAnalysis'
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
  /api/v1/assets/{name}/history:
    get:
      tags:
      - catalog
      summary: Each change of a dataset's name and columns.
      operationId: schema_history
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
                $ref: '#/components/schemas/SchemaHistory'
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
        description: Events that touched this dataset, or this column's dataset, under any of its names.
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
  /api/v1/audit/export:
    get:
      tags:
      - audit
      summary: All the events that match, the latest first, as a file. `limit` is ignored.
      operationId: export_events
      parameters:
      - name: asset
        in: query
        description: Events that touched this dataset, or this column's dataset, under any of its names.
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
      - name: format
        in: query
        description: '`csv` unless given.'
        required: false
        schema:
          type: string
          enum:
          - csv
          - jsonl
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
            application/jsonl:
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
        - auditor
  /api/v1/audit/verify:
    get:
      tags:
      - audit
      summary: Checks the hash chain from its first event to its last.
      operationId: verify_events
      parameters:
      - name: head
        in: query
        description: The `head` of an earlier verdict, kept elsewhere. Only with it is a cut-off end found.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditVerdict'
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
  /api/v1/catalog.csv:
    get:
      tags:
      - catalog
      summary: Datasets and columns with what people have written about them, to edit in a spreadsheet.
      operationId: export_catalog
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
      - name: columns
        in: query
        description: Whether columns have rows too; true unless given.
        required: false
        schema:
          type: boolean
      responses:
        '200':
          content:
            text/csv:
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
    post:
      tags:
      - catalog
      summary: Makes all the edits of a file in one revision, or none of them.
      operationId: import_catalog
      parameters:
      - name: encoding
        in: query
        description: Such as `gbk`. UTF-8 unless given, or unless the file has a byte order mark.
        required: false
        schema:
          type: string
      - name: overwrite
        in: query
        description: Lets rows without a `revision` replace values. Otherwise they only fill empty fields.
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          text/csv:
            schema:
              type: string
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CatalogImport'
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
  /api/v1/claims/{user}:
    delete:
      tags:
      - policies
      summary: Forgets the groups that the OIDC provider gave a user, and refuses its sessions until it signs in.
      operationId: delete_claim
      parameters:
      - name: user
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
  /api/v1/decisions:
    get:
      tags:
      - audit
      summary: Lists access decisions and sign-ins.
      operationId: list_decisions
      parameters:
      - name: actor
        in: query
        description: Who asked.
        required: false
        schema:
          type: string
      - name: user
        in: query
        description: Whom it was about.
        required: false
        schema:
          type: string
      - name: asset
        in: query
        description: A dataset, which takes in its columns, or a column.
        required: false
        schema:
          type: string
      - name: action
        in: query
        description: A type of access, `statement`, `sign_in` or `expire`.
        required: false
        schema:
          type: string
      - name: result
        in: query
        required: false
        schema:
          type: string
          enum:
          - allowed
          - denied
      - name: from
        in: query
        description: The first RFC 3339 time to include.
        required: false
        schema:
          type: string
      - name: to
        in: query
        description: The last RFC 3339 time to include.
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
                $ref: '#/components/schemas/DecisionPage'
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
  /api/v1/decisions/export:
    get:
      tags:
      - audit
      summary: All the decisions and sign-ins that match, the latest first, as a file. `limit` is ignored.
      operationId: export_decisions
      parameters:
      - name: actor
        in: query
        description: Who asked.
        required: false
        schema:
          type: string
      - name: user
        in: query
        description: Whom it was about.
        required: false
        schema:
          type: string
      - name: asset
        in: query
        description: A dataset, which takes in its columns, or a column.
        required: false
        schema:
          type: string
      - name: action
        in: query
        description: A type of access, `statement`, `sign_in` or `expire`.
        required: false
        schema:
          type: string
      - name: result
        in: query
        required: false
        schema:
          type: string
          enum:
          - allowed
          - denied
      - name: from
        in: query
        description: The first RFC 3339 time to include.
        required: false
        schema:
          type: string
      - name: to
        in: query
        description: The last RFC 3339 time to include.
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
      - name: format
        in: query
        description: '`csv` unless given.'
        required: false
        schema:
          type: string
          enum:
          - csv
          - jsonl
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
            application/jsonl:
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
        - auditor
  /api/v1/decisions/verify:
    get:
      tags:
      - audit
      summary: Checks the hash chain of the decision log.
      operationId: verify_decisions
      parameters:
      - name: head
        in: query
        description: The `head` of an earlier check. With it, a cut-off or rewritten end is found too.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DecisionChain'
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
  /api/v1/delay:
    get:
      tags:
      - impact
      summary: For a late table, the first run upstream that failed or still runs.
      operationId: delay
      parameters:
      - name: asset
        in: query
        description: The table that is late.
        required: true
        schema:
          type: string
      - name: date
        in: query
        description: The day of the data. Without it, each job's latest run counts.
        required: false
        schema:
          type: string
          format: date
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delay'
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
  /api/v1/diff:
    get:
      tags:
      - catalog
      summary: How schemas, lineage and tags differ between two moments.
      operationId: get_difference
      parameters:
      - name: from
        in: query
        description: A revision or an RFC 3339 time.
        required: true
        schema:
          type: string
      - name: to
        in: query
        description: The same; now unless given.
        required: false
        schema:
          type: string
      - name: asset
        in: query
        description: Only this dataset, its edges and its tags. A column stands for its dataset.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'The most items of each list: 1,000 unless given; at most 100,000.'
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
                $ref: '#/components/schemas/Difference'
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
  /api/v1/edges:
    put:
      tags:
      - catalog
      summary: Draws an edge that no job shows. It becomes a job of the project `drawn`.
      operationId: draw_edge
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DrawnEdge'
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
      - catalog
      summary: Erases a drawn edge.
      operationId: erase_edge
      parameters:
      - name: from
        in: query
        required: true
        schema:
          type: string
      - name: to
        in: query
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
  /api/v1/gate:
    get:
      tags:
      - quality
      summary: Whether a job should run for a day, and why.
      operationId: gate
      parameters:
      - name: job
        in: query
        description: A job's name, its file's name or its name in the scheduler.
        required: true
        schema:
          type: string
      - name: project
        in: query
        description: Decides between jobs of one name.
        required: false
        schema:
          type: string
      - name: date
        in: query
        description: Yesterday unless given.
        required: false
        schema:
          type: string
          format: date
      - name: user
        in: query
        description: 'Whom it runs as: the user of its last run unless given.'
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Gate'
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
  /api/v1/groups:
    get:
      tags:
      - policies
      summary: Lists the groups that policies can name.
      operationId: list_groups
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GroupList'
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
  /api/v1/groups/{name}:
    put:
      tags:
      - policies
      summary: Sets a group's users.
      operationId: put_group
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
              $ref: '#/components/schemas/Group'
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
      - policies
      summary: Removes a group.
      operationId: delete_group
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
  /api/v1/impact:
    get:
      tags:
      - impact
      summary: All that depends on a dataset or column, by depth, kind and owner, with the paths.
      operationId: impact
      parameters:
      - name: asset
        in: query
        description: A dataset or a column.
        required: true
        schema:
          type: string
      - name: depth
        in: query
        description: How many hops to follow; all unless given.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: kind
        in: query
        description: Only datasets of this kind, and their columns.
        required: false
        schema:
          $ref: '#/components/schemas/AssetKind'
      - name: owner
        in: query
        description: Only what this user or `group:NAME` owns.
        required: false
        schema:
          type: string
      - name: offset
        in: query
        description: The `next` of the page before. CSV has no pages.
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
                $ref: '#/components/schemas/Impact'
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
  /api/v1/impact.csv:
    get:
      tags:
      - impact
      summary: The same, all of it, as a spreadsheet.
      operationId: impact_csv
      parameters:
      - name: asset
        in: query
        description: A dataset or a column.
        required: true
        schema:
          type: string
      - name: depth
        in: query
        description: How many hops to follow; all unless given.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: kind
        in: query
        description: Only datasets of this kind, and their columns.
        required: false
        schema:
          $ref: '#/components/schemas/AssetKind'
      - name: owner
        in: query
        description: Only what this user or `group:NAME` owns.
        required: false
        schema:
          type: string
      - name: offset
        in: query
        description: The `next` of the page before. CSV has no pages.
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
            text/csv:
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
  /api/v1/joins:
    get:
      tags:
      - impact
      summary: The tables that jobs join to one, and on which keys.
      operationId: joins
      parameters:
      - name: asset
        in: query
        description: A table.
        required: true
        schema:
          type: string
      - name: depth
        in: query
        description: 2 adds the joins of the tables that it is joined to. 1 unless given; at most 3.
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
                $ref: '#/components/schemas/JoinDiagram'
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
  /api/v1/lint/findings:
    get:
      tags:
      - lint
      summary: What lint finds in the stored jobs, with the owners of the tables concerned.
      operationId: worklist
      parameters:
      - name: owner
        in: query
        description: A user or `group:NAME`.
        required: false
        schema:
          type: string
      - name: unowned
        in: query
        description: Only those that nobody owns.
        required: false
        schema:
          type: boolean
      - name: category
        in: query
        required: false
        schema:
          type: string
          enum:
          - mistake
          - schedule
          - structure
          - tuning
      - name: rule
        in: query
        required: false
        schema:
          type: string
          enum:
          - unknown-column
          - column-count
          - shuffled-columns
          - swapped-union
          - outer-join-undone
          - double-overwrite
          - missing-dependency
          - cross-flow-read
          - needless-dependency
          - layer-direction
          - layer-skipped
          - conflicting-ddl
          - table-name
          - no-comment
          - no-owner
          - needless-outer-join
          - repeated-json-parsing
          - no-partition-filter
          - wide-star
          - sort-without-limit
          - join-without-condition
      - name: project
        in: query
        required: false
        schema:
          type: string
      - name: job
        in: query
        required: false
        schema:
          type: string
      - name: asset
        in: query
        description: A dataset.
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
                $ref: '#/components/schemas/Worklist'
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
  /api/v1/lint/rules:
    get:
      tags:
      - lint
      summary: Every lint rule.
      operationId: lint_rules
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LintRuleList'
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
  /api/v1/login:
    get:
      tags:
      - accounts
      summary: The ways to sign in, beside a password.
      operationId: sign_in_ways
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignInWays'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
  /api/v1/login/oidc:
    get:
      tags:
      - accounts
      summary: Sends a browser to the OIDC provider.
      operationId: begin_oidc
      responses:
        '303':
          description: To the provider
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /api/v1/login/oidc/callback:
    get:
      tags:
      - accounts
      summary: Where the provider sends the browser back to. It goes on to the explorer, with `#token=`.
      operationId: finish_oidc
      parameters:
      - name: code
        in: query
        required: false
        schema:
          type: string
      - name: state
        in: query
        required: false
        schema:
          type: string
      - name: error
        in: query
        required: false
        schema:
          type: string
      responses:
        '303':
          description: To the explorer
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
  /api/v1/paths:
    get:
      tags:
      - impact
      summary: The ways in which one asset is made from another.
      operationId: paths_between
      parameters:
      - name: from
        in: query
        description: 'The upstream end: a dataset or a column.'
        required: true
        schema:
          type: string
      - name: to
        in: query
        description: The downstream end. Where only one end is a column, any column of the other counts.
        required: true
        schema:
          type: string
      - name: rows
        in: query
        description: From a column, also follow the edges that decide which rows are written.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        description: 'The most paths to list: 20 unless given; at most 1,000.'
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
                $ref: '#/components/schemas/AssetPaths'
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
  /api/v1/policies:
    get:
      tags:
      - policies
      summary: Lists policies, today's or those of an earlier moment.
      operationId: list_policies
      parameters:
      - name: service
        in: query
        required: false
        schema:
          type: string
      - name: q
        in: query
        description: Part of a name, a description, a resource, or of a user, group or role in an item.
        required: false
        schema:
          type: string
      - name: as_of
        in: query
        description: A revision or an RFC 3339 time.
        required: false
        schema:
          type: string
      - name: after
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
                $ref: '#/components/schemas/PolicyList'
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
    post:
      tags:
      - policies
      summary: Adds a policy. One with any part that can't be evaluated is refused.
      operationId: create_policy
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Policy'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedPolicy'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/policies/changes:
    get:
      tags:
      - policies
      summary: How policies, services, roles and groups differ between two moments.
      operationId: policy_changes
      parameters:
      - name: from
        in: query
        description: A revision or an RFC 3339 time.
        required: true
        schema:
          type: string
      - name: to
        in: query
        description: The same; now unless given.
        required: false
        schema:
          type: string
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyChanges'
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
  /api/v1/policies/import:
    post:
      tags:
      - policies
      summary: Loads Ranger's export of policies or of roles, in one revision.
      operationId: import_policies
      parameters:
      - name: skip_refused
        in: query
        description: Load the others though some policies are refused. A missing denial allows more.
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RangerExport'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Imported'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/policies/{id}:
    get:
      tags:
      - policies
      summary: One policy.
      operationId: get_policy
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Policy'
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
    put:
      tags:
      - policies
      summary: Replaces a policy. It is a conflict if `version` is given and is no longer the policy's.
      operationId: update_policy
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Policy'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedPolicy'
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
      - policies
      summary: Removes a policy.
      operationId: delete_policy
      parameters:
      - name: id
        in: path
        required: true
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
  /api/v1/policy-services:
    get:
      tags:
      - policies
      summary: Lists the services that policies belong to.
      operationId: list_policy_services
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyServiceList'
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
  /api/v1/policy-services/{name}:
    put:
      tags:
      - policies
      summary: Makes or changes a service.
      operationId: put_policy_service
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
              $ref: '#/components/schemas/PolicyService'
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
      - policies
      summary: Removes a service, with its policies.
      operationId: delete_policy_service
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
  /api/v1/quality/alerts:
    get:
      tags:
      - quality
      summary: Lists alerts, the latest first, with how their sending went.
      operationId: list_alerts
      parameters:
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
                $ref: '#/components/schemas/AlertList'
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
  /api/v1/quality/connections:
    get:
      tags:
      - quality
      summary: Lists the connections on which rules run.
      operationId: list_connections
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QualityConnectionList'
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
  /api/v1/quality/connections/{name}:
    put:
      tags:
      - quality
      summary: Sets a connection to an engine.
      operationId: put_connection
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
              $ref: '#/components/schemas/ConnectionSettings'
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
      - quality
      summary: Deletes a connection. Its rules stay.
      operationId: delete_connection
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
  /api/v1/quality/incidents:
    get:
      tags:
      - quality
      summary: Lists incidents, the latest first.
      operationId: list_incidents
      parameters:
      - name: state
        in: query
        required: false
        schema:
          type: string
          enum:
          - open
          - resolved
          - dismissed
          - merged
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
                $ref: '#/components/schemas/IncidentList'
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
  /api/v1/quality/incidents/{id}:
    get:
      tags:
      - quality
      summary: An incident.
      operationId: get_incident
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Incident'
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
  /api/v1/quality/incidents/{id}/dismiss:
    post:
      tags:
      - quality
      summary: Accepts an incident's failures, so that they close no gate and put nothing at risk.
      operationId: dismiss_incident
      parameters:
      - name: id
        in: path
        required: true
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
  /api/v1/quality/overlay:
    post:
      tags:
      - quality
      summary: The health of some datasets and columns.
      operationId: quality_overlay
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QualityOverlayRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QualityOverlay'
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
  /api/v1/quality/rerun-plan:
    get:
      tags:
      - quality
      summary: The jobs and days to rerun, in order, once a table is known to be bad.
      operationId: rerun_plan
      parameters:
      - name: table
        in: query
        required: true
        schema:
          type: string
      - name: from
        in: query
        description: The first bad day.
        required: true
        schema:
          type: string
          format: date
      - name: to
        in: query
        description: 'The last bad day: `from` unless given.'
        required: false
        schema:
          type: string
          format: date
      - name: columns
        in: query
        description: The bad columns, with commas between them. Without any, the rows are bad.
        required: false
        schema:
          type: string
      - name: until
        in: query
        description: 'The last day for which jobs have run: yesterday unless given.'
        required: false
        schema:
          type: string
          format: date
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RerunPlan'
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
  /api/v1/quality/results:
    get:
      tags:
      - quality
      summary: Lists results, the latest first.
      operationId: list_results
      parameters:
      - name: table
        in: query
        required: false
        schema:
          type: string
      - name: rule
        in: query
        required: false
        schema:
          type: string
      - name: run
        in: query
        required: false
        schema:
          type: integer
          format: int64
      - name: date
        in: query
        required: false
        schema:
          type: string
          format: date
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
                $ref: '#/components/schemas/QualityResultList'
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
      - quality
      summary: Takes the results of checks that ran elsewhere.
      operationId: report_results
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReportedResults'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ResultReceipt'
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
  /api/v1/quality/results/dbt:
    post:
      tags:
      - quality
      summary: Takes dbt's `run_results.json`.
      operationId: report_dbt_results
      parameters:
      - name: source
        in: query
        description: 'The source of dbt''s tables: `default` unless given.'
        required: false
        schema:
          type: string
      - name: date
        in: query
        description: The day that the tests checked. Without it, they are about whole tables.
        required: false
        schema:
          type: string
          format: date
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
                $ref: '#/components/schemas/ResultReceipt'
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
  /api/v1/quality/results/griffin:
    post:
      tags:
      - quality
      summary: Takes what Griffin's HTTP sink sends, for measures that were imported as external.
      operationId: report_griffin_metrics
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
                $ref: '#/components/schemas/ResultReceipt'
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
  /api/v1/quality/rules:
    get:
      tags:
      - quality
      summary: Lists rules in order of name, each with its latest result.
      operationId: list_rules
      parameters:
      - name: table
        in: query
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
                $ref: '#/components/schemas/StoredRuleList'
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
      - quality
      summary: 'Saves the rules of a file: YAML or JSON with the key `rules`, or Griffin''s measures.'
      operationId: import_rules
      parameters:
      - name: set
        in: query
        description: A name for these rules together, such as their file's.
        required: false
        schema:
          type: string
      - name: prune
        in: query
        description: Whether to delete the rules of `set` that the file no longer has.
        required: false
        schema:
          type: boolean
      - name: external
        in: query
        description: 'For Griffin''s measures: whether Griffin goes on running them, and sends their results.'
        required: false
        schema:
          type: boolean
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
                $ref: '#/components/schemas/RuleImport'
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
  /api/v1/quality/rules/{name}:
    get:
      tags:
      - quality
      summary: A rule, with its latest result.
      operationId: get_rule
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
                $ref: '#/components/schemas/StoredRule'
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
      - quality
      summary: Saves a rule, and makes the caller its author.
      operationId: put_rule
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
              $ref: '#/components/schemas/QualityRule'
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
      - quality
      summary: Deletes a rule. Its results stay as history.
      operationId: delete_rule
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
        - steward
  /api/v1/quality/runs:
    get:
      tags:
      - quality
      summary: Lists runs of rules, the latest first.
      operationId: list_quality_runs
      parameters:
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
                $ref: '#/components/schemas/QualityRunList'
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
      - quality
      summary: Runs rules for a day.
      operationId: start_quality_run
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QualityRunRequest'
        required: true
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QualityRun'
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
  /api/v1/quality/runs/{id}:
    get:
      tags:
      - quality
      summary: A run of rules.
      operationId: get_quality_run
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QualityRun'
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
  /api/v1/quality/runs/{id}/cancel:
    post:
      tags:
      - quality
      summary: Stops a run and its queries. It leaves no results.
      operationId: cancel_quality_run
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QualityRun'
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
  /api/v1/quality/unchecked:
    get:
      tags:
      - quality
      summary: Lists the columns that feed charts and have no check, on them or upstream.
      operationId: list_unchecked_columns
      parameters:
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
                $ref: '#/components/schemas/UncheckedColumnList'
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
  /api/v1/quality/webhooks:
    get:
      tags:
      - quality
      summary: Lists the webhooks that get alerts.
      operationId: list_webhooks
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookList'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer:
        - admin
  /api/v1/quality/webhooks/{name}:
    put:
      tags:
      - quality
      summary: Sets a webhook. It gets the alerts from now on.
      operationId: put_webhook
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
              $ref: '#/components/schemas/WebhookSettings'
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
      - quality
      summary: Deletes a webhook.
      operationId: delete_webhook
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
  /api/v1/roles:
    get:
      tags:
      - policies
      summary: Lists the roles that policies can name.
      operationId: list_roles
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoleList'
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
  /api/v1/roles/{name}:
    put:
      tags:
      - policies
      summary: Sets a role's users, groups and roles.
      operationId: put_role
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
              $ref: '#/components/schemas/AccessRole'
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
      - policies
      summary: Removes a role that no policy or role names.
      operationId: delete_role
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
        description: Words, or parts of words, of names, comments, descriptions and terms. Without any, all match.
        required: false
        schema:
          type: string
      - name: tag
        in: query
        description: The dataset or one of its columns has this tag or one below it, inherited or not.
        required: false
        schema:
          type: string
      - name: sensitive
        in: query
        description: 'A sensitive tag is there in this form: `raw`, `masked`, `hashed`, `aggregated` or `derived`.'
        required: false
        schema:
          type: string
      - name: owner
        in: query
        required: false
        schema:
          type: string
      - name: domain
        in: query
        required: false
        schema:
          type: string
      - name: term
        in: query
        description: A glossary term's id.
        required: false
        schema:
          type: string
      - name: table_kind
        in: query
        description: '`fact`, `dimension` or `zipper`.'
        required: false
        schema:
          type: string
      - name: mark
        in: query
        description: '`certified` or `deprecated`.'
        required: false
        schema:
          type: string
      - name: label
        in: query
        required: false
        schema:
          type: string
      - name: property
        in: query
        description: '`NAME=VALUE`.'
        required: false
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
  /api/v1/suggestions:
    get:
      tags:
      - tags
      summary: Columns that look sensitive by name or comment, and have no sensitive tag.
      operationId: list_suggestions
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
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: 'About how many to give: 100 unless given; at most 1,000. A page ends with a whole dataset.'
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
                $ref: '#/components/schemas/SuggestionList'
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
      - tags
      summary: Accepts and dismisses suggestions.
      operationId: judge_suggestions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SuggestionVerdicts'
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
  /api/v1/unused:
    get:
      tags:
      - impact
      summary: The tables and columns that nothing has read for some days.
      operationId: unused
      parameters:
      - name: days
        in: query
        description: 'How many days to look back: 90 unless given; at most 400.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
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
                $ref: '#/components/schemas/UnusedList'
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
    AccessBatch:
      type: object
      required:
      - questions
      properties:
        questions:
          type: array
          items:
            $ref: '#/components/schemas/AccessQuestion'
          description: At most 10,000.
      additionalProperties: false
    AccessDecision:
      type: object
      required:
      - asset
      - access
      - allowed
      - reason
      properties:
        access:
          type: string
        allowed:
          type: boolean
        asset:
          type: string
        mask:
          oneOf:
          - $ref: '#/components/schemas/AppliedMask'
            description: For an allowed `select` of a column.
          - type: 'null'
        policy:
          oneOf:
          - $ref: '#/components/schemas/PolicyName'
            description: The one that decided.
          - type: 'null'
        reason:
          type: string
          description: A sentence.
        row_filter:
          oneOf:
          - $ref: '#/components/schemas/AppliedFilter'
            description: For an allowed `select` of a table or column.
          - type: 'null'
        tag:
          type:
          - string
          - 'null'
          description: The tag through which the policy applies.
    AccessDecisions:
      type: object
      required:
      - decisions
      properties:
        decisions:
          type: array
          items:
            $ref: '#/components/schemas/AccessDecision'
          description: In the order of the questions.
    AccessQuestion:
      type: object
      required:
      - asset
      properties:
        access:
          type:
          - string
          - 'null'
          description: '`select` unless given, or `read` for a path. `_any` asks for anything there or below.'
        asset:
          type: string
          description: A schema, table, column or path. It need not be in the catalog.
        groups:
          type: array
          items:
            type: string
          description: Groups that the user has beside those known here.
        user:
          type:
          - string
          - 'null'
          description: The caller unless given. Admins, stewards and auditors may ask about others.
      additionalProperties: false
    AccessRole:
      type: object
      description: A role in the JSON of Apache Ranger.
      properties:
        description:
          type: string
          default: ''
        groups:
          type: array
          items:
            $ref: '#/components/schemas/RoleMember'
          default: []
        id:
          type: integer
          format: int64
          description: Given by the server.
          default: 0
        name:
          type: string
          default: ''
        roles:
          type: array
          items:
            $ref: '#/components/schemas/RoleMember'
          description: Their members hold this role too.
          default: []
        users:
          type: array
          items:
            $ref: '#/components/schemas/RoleMember'
          default: []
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
    Alert:
      type: object
      required:
      - id
      - kind
      - severity
      - time
      - table
      - title
      - text
      properties:
        id:
          type: integer
          format: int64
          description: The same in each attempt to send it.
        incident:
          type:
          - integer
          - 'null'
          format: int64
        kind:
          $ref: '#/components/schemas/AlertKind'
        severity:
          $ref: '#/components/schemas/QualitySeverity'
        table:
          type: string
        text:
          type: string
        time:
          type: string
          format: date-time
        title:
          type: string
    AlertKind:
      type: string
      enum:
      - opened
      - worsened
      - resolved
      - cannot_run
    AlertList:
      type: object
      required:
      - alerts
      properties:
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/AlertWithDeliveries'
        next:
          type:
          - integer
          - 'null'
          format: int64
    AlertWithDeliveries:
      allOf:
      - $ref: '#/components/schemas/Alert'
      - type: object
        required:
        - deliveries
        properties:
          deliveries:
            type: array
            items:
              $ref: '#/components/schemas/Delivery'
    AppliedFilter:
      type: object
      required:
      - asset
      - expression
      - policy
      properties:
        asset:
          type: string
          description: The table.
        expression:
          type: string
        policy:
          $ref: '#/components/schemas/PolicyName'
    AppliedMask:
      type: object
      required:
      - asset
      - kind
      - policy
      properties:
        asset:
          type: string
          description: The column.
        expression:
          type:
          - string
          - 'null'
          description: The SQL of a `CUSTOM` mask, with `{col}` for the column.
        kind:
          type: string
          description: Such as `MASK_HASH`.
        policy:
          $ref: '#/components/schemas/PolicyName'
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
    AssetHealth:
      type: object
      required:
      - name
      - status
      - columns
      - rows
      - incidents
      properties:
        columns:
          type: array
          items:
            type: string
          description: Those of its columns that have failed or are at risk.
        incidents:
          type: array
          items:
            type: integer
            format: int64
        name:
          type: string
        rows:
          type: boolean
          description: Whether its rows are in doubt, and so every column.
        status:
          $ref: '#/components/schemas/Health'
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
      - custom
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
    AssetPaths:
      type: object
      required:
      - paths
      - has_more
      - lineage
      properties:
        has_more:
          type: boolean
          description: Whether there may be more.
        lineage:
          $ref: '#/components/schemas/Lineage'
          description: Every node and edge that lies between the two.
        paths:
          type: array
          items:
            type: array
            items:
              type: string
          description: Each a list of names from `from` to `to`, the shortest first. Empty if there is no way.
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
          description: '`ods`, `dim`, `dwd`, `dwm`, `dws`, `dwt` or `ads`, as set, or as its name or schema''s says.'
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
    AuditVerdict:
      type: object
      required:
      - events
      - head
      properties:
        events:
          type: integer
          format: int64
          description: How many events are sound, from the first on.
        fault:
          type:
          - string
          - 'null'
          description: The first thing that is wrong. Missing if the log is whole.
        head:
          type: string
          description: The number and hash of the last of them.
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
    BlockingRun:
      type: object
      required:
      - job
      - dataset
      - depth
      - is_first
      - owners
      - run
      properties:
        dataset:
          type: string
          description: The dataset on the way that the job writes.
        depth:
          type: integer
          format: int32
          description: Hops from that dataset to the late one.
          minimum: 0
        is_first:
          type: boolean
          description: Whether no other of these runs lies upstream of it.
        job:
          $ref: '#/components/schemas/JobName'
        owners:
          type: array
          items:
            type: string
        run:
          $ref: '#/components/schemas/RunReport'
    CatalogImport:
      type: object
      required:
      - revision
      - rows
      - ignored_columns
      properties:
        ignored_columns:
          type: array
          items:
            type: string
          description: Its headings that name no field, and whose cells were not read.
        revision:
          type: integer
          format: int64
        rows:
          type: integer
          format: int64
          description: How many assets the file names.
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
    ColumnDifference:
      type: object
      required:
      - name
      - change
      properties:
        after:
          oneOf:
          - $ref: '#/components/schemas/ColumnState'
          - type: 'null'
        before:
          oneOf:
          - $ref: '#/components/schemas/ColumnState'
          - type: 'null'
        change:
          $ref: '#/components/schemas/DifferenceKind'
        name:
          type: string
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
          description: With what people have written about it. Empty if there is nothing.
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
    ColumnState:
      type: object
      required:
      - data_type
      - is_partition
      properties:
        comment:
          type:
          - string
          - 'null'
        data_type:
          type: string
        is_partition:
          type: boolean
    ConnectionSettings:
      type: object
      required:
      - url
      properties:
        concurrency:
          type: integer
          format: int32
          description: 'How many queries each replica runs there at once: 2 unless given.'
          minimum: 0
        secret:
          type:
          - string
          - 'null'
          description: 'The name of the password: in `CATCHMENT_SECRET_<NAME>`, or a file in `$CATCHMENT_SECRETS`.'
        source:
          type: string
          description: 'The source whose tables it reaches: `default` unless given.'
        timeout_seconds:
          type: integer
          format: int32
          description: 'For each query: 600 unless given.'
          minimum: 0
        url:
          type: string
          description: '`hive2://`, `trino://`, `trino+https://`, `postgres://`, `mysql://` or `sqlite:///`, without a password.'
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
    DataReader:
      type: object
      required:
      - user
      properties:
        mask:
          oneOf:
          - $ref: '#/components/schemas/AppliedMask'
          - type: 'null'
        policy:
          oneOf:
          - $ref: '#/components/schemas/PolicyName'
            description: Not set for a superuser.
          - type: 'null'
        row_filter:
          oneOf:
          - $ref: '#/components/schemas/AppliedFilter'
          - type: 'null'
        user:
          type: string
          description: '`(anybody else)` stands for the users of whom nothing is known.'
    DatasetDifference:
      type: object
      required:
      - name
      - change
      - fields
      - columns
      properties:
        change:
          $ref: '#/components/schemas/DifferenceKind'
        columns:
          type: array
          items:
            $ref: '#/components/schemas/ColumnDifference'
        fields:
          type: array
          items:
            type: string
          description: Which of `comment`, `kind`, `layer`, `location`, `format` and `column_order` differ.
        name:
          type: string
        old_name:
          type:
          - string
          - 'null'
          description: Set if it was renamed.
    DateRange:
      type: object
      description: Both days are included.
      required:
      - from
      - to
      properties:
        from:
          type: string
          format: date
        to:
          type: string
          format: date
    DecisionChain:
      type: object
      required:
      - decisions
      - expired
      - head
      properties:
        decisions:
          type: integer
          format: int64
          description: How many were found whole.
        expired:
          type: integer
          format: int64
          description: How many have expired.
        fault:
          type:
          - string
          - 'null'
          description: The first thing that is wrong.
        head:
          type: string
          description: To be kept elsewhere, and given to a later check.
    DecisionPage:
      type: object
      required:
      - decisions
      properties:
        decisions:
          type: array
          items:
            $ref: '#/components/schemas/LoggedDecision'
          description: The latest first. A page that took long to search may be short, or empty, and have a `next`.
        next:
          type:
          - integer
          - 'null'
          format: int64
          description: Set if there may be more.
    Delay:
      type: object
      description: Why a table is late.
      required:
      - runs
      - not_started
      - silent_jobs
      - truncated
      properties:
        not_started:
          type: array
          items:
            $ref: '#/components/schemas/JobName'
          description: Jobs upstream that report runs, and have none for `date`.
        runs:
          type: array
          items:
            $ref: '#/components/schemas/BlockingRun'
          description: |-
            The runs upstream of it that failed or still run. Those that wait for no other come first,
            the earliest of them foremost.
        silent_jobs:
          type: integer
          description: How many jobs upstream have never reported a run.
          minimum: 0
        truncated:
          type: boolean
          description: Whether the limit of 2,000 datasets upstream left some out.
    Delivery:
      type: object
      required:
      - webhook
      - state
      - attempts
      properties:
        attempts:
          type: integer
          format: int64
        error:
          type:
          - string
          - 'null'
          description: Why the last attempt failed.
        state:
          type: string
          description: '`waiting`, `sent` or `given_up`.'
        webhook:
          type: string
    Denial:
      type: object
      required:
      - reason
      properties:
        access:
          type:
          - string
          - 'null'
        asset:
          type:
          - string
          - 'null'
          description: Not set where the statement itself is at fault.
        policy:
          oneOf:
          - $ref: '#/components/schemas/PolicyName'
          - type: 'null'
        reason:
          type: string
          description: A sentence.
        through:
          type:
          - string
          - 'null'
          description: The view or path in the statement through which it reaches the asset.
    Dependent:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - dataset_kind
        - depth
        - owners
        - path
        - edge
        - jobs
        - certainty
        properties:
          certainty:
            $ref: '#/components/schemas/Certainty'
            description: That of the path's least certain edge.
          dataset_kind:
            $ref: '#/components/schemas/AssetKind'
            description: Its own kind, or for a column that of its dataset.
          depth:
            type: integer
            format: int32
            minimum: 0
          edge:
            $ref: '#/components/schemas/EdgeKind'
            description: The kind of the path's last edge.
          jobs:
            type: array
            items:
              $ref: '#/components/schemas/JobName'
            description: The jobs that make that edge.
          owners:
            type: array
            items:
              type: string
          path:
            type: array
            items:
              type: string
            description: A shortest way from the asset asked about to it, both included.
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
    Difference:
      type: object
      description: What is different at one revision from an earlier one.
      required:
      - from
      - to
      - datasets
      - edges
      - tags
      - truncated
      properties:
        datasets:
          type: array
          items:
            $ref: '#/components/schemas/DatasetDifference'
        edges:
          type: array
          items:
            $ref: '#/components/schemas/EdgeDifference'
        from:
          type: integer
          format: int64
        tags:
          type: array
          items:
            $ref: '#/components/schemas/TagDifference'
        to:
          type: integer
          format: int64
        truncated:
          type: boolean
          description: Whether `limit` cut a list off.
    DifferenceKind:
      type: string
      enum:
      - added
      - removed
      - changed
    DraftAnalysis:
      type: object
      description: |-
        What a draft would do. Its places are in the file `draft`. A plain query at its end writes the
        dataset `query:result`.
      required:
      - status
      - reads
      - writes
      - nodes
      - edges
      - diagnostics
      - findings
      properties:
        diagnostics:
          type: array
          items:
            $ref: '#/components/schemas/Diagnostic'
        edges:
          type: array
          items:
            $ref: '#/components/schemas/LineageEdge'
          description: Between datasets, between columns, and from columns to the datasets whose rows they pick.
        findings:
          type: array
          items:
            $ref: '#/components/schemas/LintFinding'
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/LineageNode'
          description: Datasets and columns. What is written has the depth 0, and what is only read -1.
        reads:
          type: array
          items:
            type: string
        status:
          $ref: '#/components/schemas/JobStatus'
        writes:
          type: array
          items:
            type: string
    DraftJob:
      type: object
      description: SQL or a script to try. It has either `sql` or `script`.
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
    DrawnEdge:
      allOf:
      - $ref: '#/components/schemas/EdgeEnds'
      - type: object
        properties:
          masking:
            oneOf:
            - $ref: '#/components/schemas/Masking'
              description: What happens to a column's value on the way; `raw` unless given.
            - type: 'null'
          note:
            type: string
            description: How the data gets there.
    EdgeDifference:
      type: object
      description: One job's edge between two datasets or columns, or from a column to a dataset's rows.
      required:
      - from
      - to
      - job
      - change
      - before
      - after
      properties:
        after:
          type: array
          items:
            $ref: '#/components/schemas/EdgeState'
        before:
          type: array
          items:
            $ref: '#/components/schemas/EdgeState'
          description: One for each way in which the job makes the edge.
        change:
          $ref: '#/components/schemas/DifferenceKind'
        from:
          type: string
        job:
          $ref: '#/components/schemas/JobName'
        to:
          type: string
    EdgeEnds:
      type: object
      description: Two datasets, or two columns.
      required:
      - from
      - to
      properties:
        from:
          type: string
        to:
          type: string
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
    EdgeState:
      type: object
      required:
      - kind
      properties:
        expression:
          type:
          - string
          - 'null'
        kind:
          $ref: '#/components/schemas/EdgeKind'
        masking:
          oneOf:
          - $ref: '#/components/schemas/Masking'
          - type: 'null'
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
    ExposedReader:
      type: object
      required:
      - user
      - at_origin
      properties:
        at_origin:
          $ref: '#/components/schemas/Restriction'
        origin_policy:
          oneOf:
          - $ref: '#/components/schemas/PolicyName'
            description: The one that restricts the user there. Not set where none allows it.
          - type: 'null'
        policy:
          oneOf:
          - $ref: '#/components/schemas/PolicyName'
            description: The one that lets the user read the copy. Not set for a superuser.
          - type: 'null'
        user:
          type: string
          description: '`(anybody else)` stands for the users of whom nothing is known.'
    Exposure:
      type: object
      description: A place that sensitive data reaches raw, and where some read it who can't at its origin.
      required:
      - asset
      - tag
      - origin
      - path
      - residual
      - readers
      properties:
        asset:
          type: string
        origin:
          type: string
          description: The first place on the path that policies govern.
        path:
          type: array
          items:
            type: string
          description: From where the tag was set to the asset.
        readers:
          type: array
          items:
            $ref: '#/components/schemas/ExposedReader'
        residual:
          type: boolean
          description: The job that copied it is gone, and the data may remain.
        tag:
          type: string
    ExposureReport:
      type: object
      required:
      - exposures
      properties:
        exposures:
          type: array
          items:
            $ref: '#/components/schemas/Exposure'
          description: In order of asset.
        next:
          type:
          - integer
          - 'null'
          description: Set if there are more.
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
    Gate:
      type: object
      required:
      - answer
      - jobs
      - date
      - findings
      properties:
        answer:
          $ref: '#/components/schemas/GateAnswer'
        date:
          type: string
          format: date
        findings:
          type: array
          items:
            $ref: '#/components/schemas/GateFinding'
          description: The worst first.
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/JobName'
    GateAnswer:
      type: string
      description: Where findings differ, the answer that is later in this list counts.
      enum:
      - open
      - unknown
      - closed
    GateFinding:
      type: object
      required:
      - answer
      - message
      properties:
        answer:
          $ref: '#/components/schemas/GateAnswer'
        asset:
          type:
          - string
          - 'null'
        message:
          type: string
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
    Group:
      type: object
      required:
      - users
      properties:
        claimed_users:
          type: array
          items:
            type: string
          description: Those whom the identity provider puts in it. It is not written here.
          uniqueItems: true
        name:
          type: string
          description: Taken from the path when it is written.
        users:
          type: array
          items:
            type: string
          description: By the names that engines know them by. They need no account here.
          uniqueItems: true
      additionalProperties: false
    GroupList:
      type: object
      required:
      - groups
      properties:
        groups:
          type: array
          items:
            $ref: '#/components/schemas/Group'
    Health:
      type: string
      description: Where several hold, the one that is later in this list counts.
      enum:
      - passed
      - not_run
      - error
      - at_risk
      - failed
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
    Impact:
      type: object
      description: All that depends on an asset, through its values or through the rows that it picks.
      required:
      - dependents
      - total
      - by_depth
      - by_kind
      - by_owner
      - complete
      - truncated
      - incomplete_jobs
      properties:
        by_depth:
          type: array
          items:
            $ref: '#/components/schemas/Count'
        by_kind:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: By `dataset_kind`.
        by_owner:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: Those without an owner have the empty name.
        complete:
          type: boolean
          description: False if it was cut off, if an edge is not certain, or if there are `incomplete_jobs`.
        dependents:
          type: array
          items:
            $ref: '#/components/schemas/Dependent'
          description: The nearest first.
        incomplete_jobs:
          type: array
          items:
            $ref: '#/components/schemas/JobName'
          description: Jobs on the way that may use more than is known.
        next:
          type:
          - integer
          - 'null'
          description: Set if there are more.
          minimum: 0
        total:
          type: integer
          description: How many there are on all pages. The counts below are of these too.
          minimum: 0
        truncated:
          type: boolean
          description: Whether `depth`, or the limit of 100,000 assets, cut it off.
    Imported:
      type: object
      required:
      - policies
      - roles
      - services
      - refused
      - revision
      properties:
        policies:
          type: integer
          minimum: 0
        refused:
          type: array
          items:
            $ref: '#/components/schemas/Refusal'
        revision:
          type: integer
          format: int64
        roles:
          type: integer
          minimum: 0
        services:
          type: object
          description: The service here that each of the export's went to.
          additionalProperties:
            type: string
          propertyNames:
            type: string
    Incident:
      type: object
      description: Failures with one root cause.
      required:
      - id
      - state
      - table
      - date
      - columns
      - severity
      - opened_at
      - failures
      - at_risk
      - at_risk_count
      - dashboards
      - owners
      properties:
        at_risk:
          type: array
          items:
            type: string
          description: The first 1,000 tables downstream that use what is bad.
        at_risk_count:
          type: integer
          minimum: 0
        closed_at:
          type:
          - string
          - 'null'
          format: date-time
        columns:
          type: array
          items:
            type: string
          description: The columns that are bad there. Without any, the rows are.
        dashboards:
          type: array
          items:
            type: string
          description: The charts and dashboards that it reaches.
        date:
          type: string
          format: date
        failures:
          type: array
          items:
            $ref: '#/components/schemas/IncidentFailure'
          description: Those of `table` first.
        id:
          type: integer
          format: int64
        opened_at:
          type: string
          format: date-time
        owners:
          type: array
          items:
            type: string
          description: Of its rules, and of all that it reaches.
        severity:
          $ref: '#/components/schemas/QualitySeverity'
        state:
          $ref: '#/components/schemas/IncidentState'
        table:
          type: string
          description: Where it began.
    IncidentFailure:
      type: object
      required:
      - result
      - rule
      - table
      - message
      properties:
        date:
          type:
          - string
          - 'null'
          format: date
          description: Null for a check of the whole table.
        message:
          type: string
        result:
          type: integer
          format: int64
        rule:
          type: string
        table:
          type: string
    IncidentList:
      type: object
      required:
      - incidents
      properties:
        incidents:
          type: array
          items:
            $ref: '#/components/schemas/Incident'
        next:
          type:
          - integer
          - 'null'
          format: int64
    IncidentState:
      type: string
      enum:
      - open
      - resolved
      - dismissed
      - merged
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
    ItemAccess:
      type: object
      required:
      - type
      properties:
        isAllowed:
          type: boolean
          description: If false, the item does not speak of this access.
        type:
          type: string
          description: Such as `select`; in a tag policy, `hive:select`.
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
    JobLoss:
      type: object
      required:
      - job
      - asset
      - access
      - effect
      properties:
        access:
          type: string
        asset:
          type: string
        effect:
          $ref: '#/components/schemas/Restriction'
        job:
          $ref: '#/components/schemas/JobName'
        user:
          type:
          - string
          - 'null'
          description: That of its last run. If none is known, it is cut off only if it runs as one who loses.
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
    JoinDiagram:
      type: object
      description: The tables around one, as jobs join them.
      required:
      - tables
      - joins
      - truncated
      properties:
        joins:
          type: array
          items:
            $ref: '#/components/schemas/TableJoin'
          description: The most frequent first.
        tables:
          type: array
          items:
            $ref: '#/components/schemas/JoinedTable'
          description: The table asked about comes first.
        truncated:
          type: boolean
          description: Whether the limit of 1,000 jobs or 100 tables left some out.
    JoinedTable:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - keys
        properties:
          keys:
            type: array
            items:
              type: string
            description: Its columns that `joins` name.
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
    LeftOut:
      type: object
      required:
      - name
      - reason
      properties:
        name:
          type: string
        reason:
          type: string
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
          hidden:
            type: boolean
            description: Set on a placeholder for an asset that is hidden from the caller.
          tags:
            type: array
            items:
              $ref: '#/components/schemas/TagBadge'
            description: A column's tags, or those of a dataset and all its columns.
    LintCategory:
      type: string
      enum:
      - mistake
      - schedule
      - structure
      - tuning
    LintFinding:
      type: object
      required:
      - rule
      - category
      - message
      - remedy
      - place
      - excerpt
      - job
      properties:
        asset:
          type:
          - string
          - 'null'
          description: The dataset that the statement defines or writes.
        category:
          $ref: '#/components/schemas/LintCategory'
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
        job:
          type: string
        message:
          type: string
          description: The reason.
        place:
          $ref: '#/components/schemas/Place'
        project:
          type: string
        remedy:
          type: string
        rule:
          $ref: '#/components/schemas/LintRuleName'
    LintRule:
      type: object
      required:
      - name
      - category
      - on_by_default
      - summary
      - remedy
      properties:
        category:
          $ref: '#/components/schemas/LintCategory'
        name:
          $ref: '#/components/schemas/LintRuleName'
        on_by_default:
          type: boolean
        remedy:
          type: string
        summary:
          type: string
    LintRuleList:
      type: object
      required:
      - rules
      properties:
        rules:
          type: array
          items:
            $ref: '#/components/schemas/LintRule'
    LintRuleName:
      type: string
      enum:
      - unknown-column
      - column-count
      - shuffled-columns
      - swapped-union
      - outer-join-undone
      - double-overwrite
      - missing-dependency
      - cross-flow-read
      - needless-dependency
      - layer-direction
      - layer-skipped
      - conflicting-ddl
      - table-name
      - no-comment
      - no-owner
      - needless-outer-join
      - repeated-json-parsing
      - no-partition-filter
      - wide-star
      - sort-without-limit
      - join-without-condition
    LoggedDecision:
      type: object
      required:
      - number
      - time
      - actor
      - user
      - action
      - asset
      - allowed
      - reason
      - is_filtered
      properties:
        action:
          type: string
        actor:
          type: string
        allowed:
          type: boolean
        asset:
          type: string
          description: Empty for a sign-in.
        is_filtered:
          type: boolean
        mask:
          type:
          - string
          - 'null'
          description: The kind of mask that was to be applied.
        number:
          type: integer
          format: int64
          description: They count from 1 and have no gaps.
        policy_id:
          type:
          - integer
          - 'null'
          format: int64
        reason:
          type: string
        time:
          type: string
          format: date-time
        user:
          type: string
    Loss:
      type: object
      description: What one user would lose of one dataset.
      required:
      - user
      - asset
      - columns
      - access
      - effect
      - recent_queries
      properties:
        access:
          type: string
          description: '`select` or `update`; for a path, `read` or `write`.'
        asset:
          type: string
        columns:
          type: array
          items:
            type: string
          description: Empty if it is the whole.
        effect:
          $ref: '#/components/schemas/Restriction'
        policy:
          oneOf:
          - $ref: '#/components/schemas/PolicyName'
            description: Not set where no policy would allow it any more.
          - type: 'null'
        recent_queries:
          type: integer
          format: int64
          description: The user's recent queries of the dataset, if they used what is lost.
        user:
          type: string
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
    MaskInfo:
      type: object
      properties:
        conditionExpr:
          type: string
          description: Must be empty.
          default: ''
        dataMaskType:
          type: string
          description: |-
            `MASK`, `MASK_SHOW_LAST_4`, `MASK_SHOW_FIRST_4`, `MASK_HASH`, `MASK_NULL`, `MASK_NONE`,
            `MASK_DATE_SHOW_YEAR` or `CUSTOM`; in a tag policy, with `hive:` before it.
          default: ''
        valueExpr:
          type: string
          description: The SQL of a `CUSTOM` mask, with `{col}` for the column.
          default: ''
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
    OwnedFinding:
      allOf:
      - $ref: '#/components/schemas/LintFinding'
      - type: object
        required:
        - owners
        properties:
          owners:
            type: array
            items:
              type: string
            description: Those of its `asset`.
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
    PersonalNumber:
      type: string
      enum:
      - phone
      - id_card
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
    PlaceReaders:
      type: object
      required:
      - asset
      - depth
      - form
      - is_governed
      - readers
      properties:
        asset:
          type: string
        depth:
          type: integer
          format: int32
          description: Hops from the asset asked about.
        form:
          $ref: '#/components/schemas/Masking'
          description: How the values arrive here.
        is_governed:
          type: boolean
          description: False where no service of policies governs it, so that its readers are not known.
        readers:
          type: array
          items:
            $ref: '#/components/schemas/DataReader'
    Policy:
      type: object
      description: A policy in the JSON of Apache Ranger.
      properties:
        additionalResources:
          type: array
          items:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/PolicyResource'
            propertyNames:
              type: string
          default: []
        allowExceptions:
          type: array
          items:
            $ref: '#/components/schemas/PolicyItem'
          default: []
        conditions:
          type: array
          items:
            type: object
          description: Must be empty.
          default: []
        dataMaskPolicyItems:
          type: array
          items:
            $ref: '#/components/schemas/PolicyItem'
          description: The first that fits the user counts.
          default: []
        denyExceptions:
          type: array
          items:
            $ref: '#/components/schemas/PolicyItem'
          default: []
        denyPolicyItems:
          type: array
          items:
            $ref: '#/components/schemas/PolicyItem'
          default: []
        description:
          type: string
          default: ''
        id:
          type: integer
          format: int64
          description: Given by the server.
          default: 0
        isAuditEnabled:
          type: boolean
          description: For Ranger's plugins. Catchment logs every decision that it makes.
          default: true
        isDenyAllElse:
          type: boolean
          description: Denies whatever this policy does not allow on its resources.
          default: false
        isEnabled:
          type: boolean
          default: true
        name:
          type: string
          description: Unique in its service.
          default: ''
        policyItems:
          type: array
          items:
            $ref: '#/components/schemas/PolicyItem'
          description: Who is allowed.
          default: []
        policyLabels:
          type: array
          items:
            type: string
          default: []
        policyPriority:
          type: integer
          format: int32
          description: 0, or 1 to override the policies that have 0.
          default: 0
        policyType:
          type: integer
          format: int32
          description: 0 for access, 1 for masks, 2 for row filters.
          default: 0
          minimum: 0
        resources:
          type: object
          description: 'By level: `database`, `table`, `column`, `path`, `tag`…'
          default: {}
          additionalProperties:
            $ref: '#/components/schemas/PolicyResource'
          propertyNames:
            type: string
        rowFilterPolicyItems:
          type: array
          items:
            $ref: '#/components/schemas/PolicyItem'
          description: The first that fits the user counts.
          default: []
        service:
          type: string
          default: ''
        validitySchedules:
          type: array
          items:
            $ref: '#/components/schemas/ValiditySchedule'
          description: It holds during any of these, or always if there are none.
          default: []
        version:
          type: integer
          format: int64
          description: Counts the changes. An update that names an older one is refused; 0 names none.
          default: 0
        zoneName:
          type: string
          description: Must be empty.
          default: ''
    PolicyChange:
      type: object
      required:
      - kind
      - name
      properties:
        after:
          type:
          - object
          - 'null'
        before:
          type:
          - object
          - 'null'
        kind:
          type: string
          description: '`policy`, `service`, `role`, `group`, or `claim` for the groups that OIDC gives a user.'
        name:
          type: string
    PolicyChanges:
      type: object
      required:
      - changes
      properties:
        changes:
          type: array
          items:
            $ref: '#/components/schemas/PolicyChange'
    PolicyItem:
      type: object
      properties:
        accesses:
          type: array
          items:
            $ref: '#/components/schemas/ItemAccess'
          default: []
        conditions:
          type: array
          items:
            type: object
          description: Must be empty.
          default: []
        dataMaskInfo:
          oneOf:
          - $ref: '#/components/schemas/MaskInfo'
          - type: 'null'
          default: null
        delegateAdmin:
          type: boolean
          description: Kept for Ranger's plugins. It gives no right to change policies here.
          default: false
        groups:
          type: array
          items:
            type: string
          description: Everybody is in `public`.
          default: []
        roles:
          type: array
          items:
            type: string
          default: []
        rowFilterInfo:
          oneOf:
          - $ref: '#/components/schemas/RowFilterInfo'
          - type: 'null'
          default: null
        users:
          type: array
          items:
            type: string
          description: '`{USER}` is anybody, and `{OWNER}` the resource''s owner.'
          default: []
    PolicyList:
      type: object
      required:
      - policies
      properties:
        next:
          type:
          - integer
          - 'null'
          format: int64
          description: Set if there are more.
        policies:
          type: array
          items:
            $ref: '#/components/schemas/Policy'
          description: The oldest first.
    PolicyName:
      type: object
      required:
      - id
      - service
      - name
      properties:
        id:
          type: integer
          format: int64
        name:
          type: string
        service:
          type: string
    PolicyPreview:
      type: object
      required:
      - losses
      - jobs
      - truncated
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/JobLoss'
        losses:
          type: array
          items:
            $ref: '#/components/schemas/Loss'
          description: Those of users who have lately used the data come first.
        truncated:
          type: boolean
          description: There were more than 1,000 losses, and the rest and their jobs are left out.
    PolicyPreviewRequest:
      type: object
      properties:
        delete:
          type: array
          items:
            type: integer
            format: int64
          description: Ids.
        put:
          type: array
          items:
            $ref: '#/components/schemas/Policy'
          description: Each replaces the policy with its id or else its name, or is new.
      additionalProperties: false
    PolicyResource:
      type: object
      properties:
        isExcludes:
          type: boolean
          description: Everything but the values.
          default: false
        isRecursive:
          type: boolean
          description: A path, and all that is below it.
          default: false
        values:
          type: array
          items:
            type: string
          description: They may hold `*`, `?`, `{USER}` and `{OWNER}`.
          default: []
    PolicyService:
      type: object
      description: A set of policies, as in Ranger. `hive`, `hdfs`, `metadata` and `tags` are there from the start.
      required:
      - type
      properties:
        configs:
          type: object
          description: |-
            `catchment.source` names the source that it governs. `ranger.plugin.super.users` and
            `ranger.plugin.super.groups` list who is allowed everything.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        description:
          type: string
        id:
          type: integer
          format: int64
          description: Given by the server.
        isEnabled:
          type: boolean
        name:
          type: string
        tagService:
          type: string
          description: 'The service whose tag policies apply here too: `tags` unless given, and none if empty.'
        type:
          $ref: '#/components/schemas/ServiceType'
    PolicyServiceList:
      type: object
      required:
      - services
      properties:
        services:
          type: array
          items:
            $ref: '#/components/schemas/PolicyService'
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
      - trino_rules
      - hive
      - kyuubi
      - quality
    QualityCheck:
      oneOf:
      - type: object
        description: Each row has its equal in another table. One with a NULL has none.
        required:
        - columns
        - reference
        - type
        properties:
          columns:
            type: array
            items:
              type: string
          reference:
            $ref: '#/components/schemas/QualityReference'
          type:
            type: string
            enum:
            - accuracy
      - type: object
        description: Each key without a NULL is in another table.
        required:
        - columns
        - reference
        - type
        properties:
          columns:
            type: array
            items:
              type: string
          reference:
            $ref: '#/components/schemas/QualityReference'
          type:
            type: string
            enum:
            - references
      - type: object
        description: None of `columns` is NULL, and `condition` is true.
        required:
        - type
        properties:
          columns:
            type: array
            items:
              type: string
          condition:
            type:
            - string
            - 'null'
          type:
            type: string
            enum:
            - completeness
      - type: object
        description: No key comes twice. Without `columns`, the whole row is the key.
        required:
        - type
        properties:
          columns:
            type: array
            items:
              type: string
          type:
            type: string
            enum:
            - uniqueness
      - type: object
        description: '`end` comes at most `max_seconds` after `begin`.'
        required:
        - begin
        - end
        - type
        properties:
          begin:
            type: string
          end:
            type: string
          format:
            oneOf:
            - $ref: '#/components/schemas/QualityTimeFormat'
            - type: 'null'
          max_seconds:
            type:
            - number
            - 'null'
            format: double
          type:
            type: string
            enum:
            - timeliness
      - type: object
        description: Statistics of `columns`, or of all. It fails only by a threshold.
        required:
        - type
        properties:
          columns:
            type: array
            items:
              type: string
          type:
            type: string
            enum:
            - profiling
      - type: object
        description: Each value can be read as its type. NULL can't.
        required:
        - types
        - type
        properties:
          type:
            type: string
            enum:
            - schema
          types:
            type: object
            additionalProperties:
              $ref: '#/components/schemas/QualityValueType'
            propertyNames:
              type: string
      - type: object
        description: 'One query. Its rows fail: all of them, or those for which `bad` is true.'
        required:
        - query
        - type
        properties:
          bad:
            type:
            - string
            - 'null'
          columns:
            type: array
            items:
              type: string
            description: The table's columns that a failure spoils. Without them, it spoils the whole table.
          query:
            type: string
          type:
            type: string
            enum:
            - sql
      - type: object
        required:
        - column
        - type
        properties:
          column:
            type: string
          max:
            oneOf:
            - $ref: '#/components/schemas/QualityScalar'
            - type: 'null'
          min:
            oneOf:
            - $ref: '#/components/schemas/QualityScalar'
            - type: 'null'
          type:
            type: string
            enum:
            - range
      - type: object
        description: The whole of each value matches a regular expression.
        required:
        - column
        - regex
        - type
        properties:
          column:
            type: string
          regex:
            type: string
          type:
            type: string
            enum:
            - pattern
      - type: object
        required:
        - column
        - values
        - type
        properties:
          column:
            type: string
          type:
            type: string
            enum:
            - allowed_values
          values:
            type: array
            items:
              $ref: '#/components/schemas/QualityScalar'
      - type: object
        description: The age of the latest time.
        required:
        - column
        - type
        properties:
          column:
            type: string
          format:
            oneOf:
            - $ref: '#/components/schemas/QualityTimeFormat'
            - type: 'null'
          type:
            type: string
            enum:
            - freshness
      - type: object
        description: The number of rows, against the median of the last `days` results.
        required:
        - type
        properties:
          days:
            type: integer
            format: int32
            minimum: 0
          type:
            type: string
            enum:
            - row_count
      - type: object
        description: Each row's time lies in its partition's day, and none of that day's is in the day before or after.
        required:
        - column
        - type
        properties:
          column:
            type: string
          format:
            oneOf:
            - $ref: '#/components/schemas/QualityTimeFormat'
            - type: 'null'
          type:
            type: string
            enum:
            - drift
      - type: object
        description: 'A key''s periods neither overlap nor leave a gap, and one is current: it ends in 9999 or NULL.'
        required:
        - key
        - start
        - end
        - type
        properties:
          end:
            type: string
          end_is_exclusive:
            type: boolean
            description: Whether a period starts at the very `end` of the one before, and not on the next day.
          format:
            oneOf:
            - $ref: '#/components/schemas/QualityTimeFormat'
            - type: 'null'
          key:
            type: array
            items:
              type: string
          start:
            type: string
          type:
            type: string
            enum:
            - zipper
      - type: object
        description: No value holds such a number in the clear.
        required:
        - column
        - holds
        - type
        properties:
          column:
            type: string
          holds:
            $ref: '#/components/schemas/PersonalNumber'
          type:
            type: string
            enum:
            - masked
      - type: object
        description: Another tool runs it, and sends its results.
        required:
        - type
        properties:
          columns:
            type: array
            items:
              type: string
          daily:
            type: boolean
            description: Whether each result is for one day. Otherwise the latest stands for the whole table.
          type:
            type: string
            enum:
            - external
    QualityConnection:
      allOf:
      - $ref: '#/components/schemas/ConnectionSettings'
      - type: object
        required:
        - name
        properties:
          name:
            type: string
    QualityConnectionList:
      type: object
      required:
      - connections
      properties:
        connections:
          type: array
          items:
            $ref: '#/components/schemas/QualityConnection'
    QualityOverlay:
      type: object
      description: Leaves out the assets that have no rule and are not at risk.
      required:
      - assets
      properties:
        assets:
          type: array
          items:
            $ref: '#/components/schemas/AssetHealth'
    QualityOverlayRequest:
      type: object
      required:
      - assets
      properties:
        assets:
          type: array
          items:
            type: string
          description: Up to 5,000 datasets and columns, by their exact names.
        date:
          type:
          - string
          - 'null'
          format: date
          description: Without it, every open failure counts, and each rule's latest result.
      additionalProperties: false
    QualityReference:
      type: object
      required:
      - table
      properties:
        columns:
          type: array
          items:
            type: string
          description: In the order of the rule's own. Those of the same names unless given.
        partition:
          type:
          - string
          - 'null'
        table:
          type: string
          description: In the same source.
      additionalProperties: false
    QualityResult:
      type: object
      required:
      - id
      - rule
      - table
      - date
      - is_daily
      - time
      - status
      - severity
      - message
      - metrics
      - values
      - is_withheld
      - columns
      - reads
      properties:
        columns:
          type: array
          items:
            type: string
          description: The columns that a failure spoils. Without any, it spoils the whole table.
        date:
          type: string
          format: date
          description: The day for which it ran.
        detail:
          type:
          - string
          - 'null'
          description: The engine's or the tool's own words.
        failing_rows:
          type:
          - string
          - 'null'
          description: The query that lists the failing rows.
        id:
          type: integer
          format: int64
        is_daily:
          type: boolean
          description: Whether it is about that day's partition. Otherwise it is about the whole table.
        is_withheld:
          type: boolean
          description: Set if `values` and `detail` are left out, since the caller may not read the data in the clear.
        message:
          type: string
        metrics:
          type: object
          description: Counts and shares of rows.
          additionalProperties:
            type: number
            format: double
          propertyNames:
            type: string
        reads:
          type: array
          items:
            type: string
          description: The tables and columns that the check reads.
        rule:
          type: string
        run:
          type:
          - integer
          - 'null'
          format: int64
          description: Null for a result that another tool sent.
        severity:
          $ref: '#/components/schemas/QualitySeverity'
        status:
          $ref: '#/components/schemas/QualityStatus'
        table:
          type: string
        time:
          type: string
          format: date-time
        values:
          type: object
          description: The metrics that tell of values, such as `amount.max`.
          additionalProperties:
            type: number
            format: double
          propertyNames:
            type: string
    QualityResultList:
      type: object
      required:
      - results
      properties:
        next:
          type:
          - integer
          - 'null'
          format: int64
        results:
          type: array
          items:
            $ref: '#/components/schemas/QualityResult'
    QualityRule:
      type: object
      required:
      - name
      - table
      - check
      properties:
        allow_empty:
          type: boolean
          description: Whether it passes where there are no rows.
        check:
          $ref: '#/components/schemas/QualityCheck'
        connection:
          type:
          - string
          - 'null'
          description: Needed only where several connections serve the table's source.
        description:
          type:
          - string
          - 'null'
        name:
          type: string
        on_write:
          type: boolean
          description: Whether it runs when a hook reports that its table was written.
        owner:
          type:
          - string
          - 'null'
        partition:
          type:
          - string
          - 'null'
          description: A condition that picks one day's rows, such as `dt = '${date}'`. Without it, all are checked.
        schedule:
          oneOf:
          - $ref: '#/components/schemas/QualitySchedule'
          - type: 'null'
        severity:
          $ref: '#/components/schemas/QualitySeverity'
        table:
          type: string
          description: '`schema.table`, or `source:schema.table`.'
        threshold:
          oneOf:
          - $ref: '#/components/schemas/QualityThreshold'
            description: 'Unless given: no failing row, a row count within half of its history, or an age of a day.'
          - type: 'null'
        time_zone:
          type:
          - string
          - 'null'
          description: 'Such as `Asia/Shanghai`: the zone of its days and its schedule. The server''s unless given.'
      additionalProperties: false
    QualityRun:
      allOf:
      - $ref: '#/components/schemas/RunTally'
      - type: object
        required:
        - id
        - state
        - started_by
        - date
        - time
        - rule_count
        properties:
          date:
            type: string
            format: date
          id:
            type: integer
            format: int64
          rule_count:
            type: integer
            minimum: 0
          started_by:
            type: string
            description: An account, `schedule` or `hook`.
          state:
            $ref: '#/components/schemas/QualityRunState'
          time:
            type: string
            format: date-time
    QualityRunList:
      type: object
      required:
      - runs
      properties:
        next:
          type:
          - integer
          - 'null'
          format: int64
        runs:
          type: array
          items:
            $ref: '#/components/schemas/QualityRun'
    QualityRunRequest:
      type: object
      description: Runs the rules that are named, and those of the tables. With neither, it runs all.
      properties:
        date:
          type:
          - string
          - 'null'
          format: date
          description: Yesterday unless given.
          default: null
        rules:
          type: array
          items:
            type: string
          default: []
        tables:
          type: array
          items:
            type: string
          default: []
        wait_seconds:
          type:
          - integer
          - 'null'
          format: int32
          description: 'How long to wait for its end before answering: 30 unless given, and at most 50.'
          default: null
          minimum: 0
      additionalProperties: false
    QualityRunState:
      type: string
      enum:
      - queued
      - running
      - done
      - cancelled
    QualityScalar:
      oneOf:
      - type: number
        format: double
      - type: string
    QualitySchedule:
      type: object
      description: Either `daily_at` or `every_minutes`.
      properties:
        daily_at:
          type:
          - string
          - 'null'
          description: Such as `03:30`.
        days_back:
          type: integer
          format: int32
          description: 'Which day it checks: 1, the day before, unless given.'
          minimum: 0
        every_minutes:
          type:
          - integer
          - 'null'
          format: int32
          minimum: 0
      additionalProperties: false
    QualitySeverity:
      type: string
      description: Only an error closes gates.
      enum:
      - warning
      - error
    QualityStatus:
      type: string
      enum:
      - passed
      - failed
      - error
    QualityThreshold:
      type: object
      description: The bounds, both included, within which a metric passes.
      required:
      - metric
      properties:
        max:
          type:
          - number
          - 'null'
          format: double
        metric:
          type: string
          description: Such as `failed`, `failed_share`, `total` or `amount.max`.
        min:
          type:
          - number
          - 'null'
          format: double
      additionalProperties: false
    QualityTimeFormat:
      type: string
      description: How a column holds times. One of numbers must say.
      enum:
      - iso
      - compact
      - epoch_seconds
      - epoch_milliseconds
    QualityValueType:
      type: string
      enum:
      - string
      - int
      - bigint
      - number
      - boolean
      - date
      - timestamp
    RangerExport:
      type: object
      description: Ranger's export of policies, or of roles.
      properties:
        policies:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Policy'
        roles:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/AccessRole'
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
    Readers:
      type: object
      required:
      - places
      - complete
      properties:
        complete:
          type: boolean
          description: False if there may be more copies.
        places:
          type: array
          items:
            $ref: '#/components/schemas/PlaceReaders'
          description: The asset, and then up to 1,000 places that its values go to.
    Recurrence:
      type: object
      description: Holds for `interval` after each moment that `schedule` names.
      properties:
        interval:
          $ref: '#/components/schemas/RecurrenceInterval'
          default:
            days: 0
            hours: 0
            minutes: 0
        schedule:
          $ref: '#/components/schemas/RecurrenceSchedule'
          default:
            dayOfMonth: ''
            dayOfWeek: ''
            hour: ''
            minute: ''
            month: ''
            year: ''
    RecurrenceInterval:
      type: object
      properties:
        days:
          type: integer
          format: int32
          default: 0
          minimum: 0
        hours:
          type: integer
          format: int32
          default: 0
          minimum: 0
        minutes:
          type: integer
          format: int32
          default: 0
          minimum: 0
    RecurrenceSchedule:
      type: object
      description: 'Fields as in cron: `*`, `5`, `1-5`, `0,30`. Sunday is 1. Either of the days suffices.'
      properties:
        dayOfMonth:
          type: string
          default: ''
        dayOfWeek:
          type: string
          default: ''
        hour:
          type: string
          default: ''
        minute:
          type: string
          default: ''
        month:
          type: string
          default: ''
        year:
          type: string
          default: ''
    Refusal:
      type: object
      description: Why a policy is not loaded.
      required:
      - policy
      - reason
      properties:
        policy:
          type: string
          description: Its name.
        reason:
          type: string
    ReportedResult:
      type: object
      description: The result of a check that ran elsewhere. Its rule is made if there is none.
      required:
      - rule
      properties:
        columns:
          type: array
          items:
            type: string
          description: 'For a new rule: the columns that a failure spoils.'
        date:
          type:
          - string
          - 'null'
          format: date
          description: The day of the partition that it checked. A new rule without it is about the whole table.
        detail:
          type:
          - string
          - 'null'
        metrics:
          type: object
          additionalProperties:
            type: number
            format: double
          propertyNames:
            type: string
        rule:
          type: string
        severity:
          oneOf:
          - $ref: '#/components/schemas/QualitySeverity'
          - type: 'null'
        status:
          oneOf:
          - $ref: '#/components/schemas/QualityStatus'
            description: Without it, `metrics` and the rule's threshold decide.
          - type: 'null'
        table:
          type:
          - string
          - 'null'
          description: Needed for a new rule.
        time:
          type:
          - string
          - 'null'
          format: date-time
          description: 'When it ran: now unless given. A result that is sent twice with one time counts once.'
      additionalProperties: false
    ReportedResults:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/ReportedResult'
      additionalProperties: false
    RerunJob:
      type: object
      required:
      - project
      - name
      - dates
      - tables
      properties:
        dates:
          type: array
          items:
            $ref: '#/components/schemas/DateRange'
        name:
          type: string
        project:
          type: string
        tables:
          type: array
          items:
            type: string
          description: The tables that it mends.
    RerunPlan:
      type: object
      required:
      - jobs
      - steps
      - warnings
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/RerunJob'
          description: Each job once, from upstream to downstream.
        steps:
          type: array
          items:
            $ref: '#/components/schemas/RerunStep'
          description: 'Every run, in the order in which to make them: day by day.'
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/RerunWarning'
    RerunStep:
      type: object
      required:
      - project
      - job
      - date
      properties:
        date:
          type: string
          format: date
        job:
          type: string
        project:
          type: string
    RerunWarning:
      type: object
      required:
      - kind
      - table
      - message
      properties:
        job:
          type:
          - string
          - 'null'
        kind:
          $ref: '#/components/schemas/RerunWarningKind'
        message:
          type: string
        table:
          type: string
    RerunWarningKind:
      type: string
      enum:
      - no_writer
      - source_moved
      - reads_itself
      - appends
      - dynamic_partitions
      - reads_latest
      - incomplete
    Restriction:
      type: string
      enum:
      - denied
      - masked
      - filtered
    ResultReceipt:
      type: object
      required:
      - results
      - left_out
      properties:
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/LeftOut'
        results:
          type: integer
          minimum: 0
    Role:
      type: string
      enum:
      - admin
      - steward
      - auditor
      - viewer
      - hook
    RoleList:
      type: object
      required:
      - roles
      properties:
        roles:
          type: array
          items:
            $ref: '#/components/schemas/AccessRole'
    RoleMember:
      type: object
      required:
      - name
      properties:
        isAdmin:
          type: boolean
          description: Kept for Ranger's plugins. It gives no right to change the role here.
        name:
          type: string
    RowFilterInfo:
      type: object
      properties:
        filterExpr:
          type:
          - string
          - 'null'
          description: A condition in SQL. An empty one exempts the item's users.
          default: null
    RuleImport:
      type: object
      required:
      - revision
      - rules
      - left_out
      properties:
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/LeftOut'
          description: Griffin's measures that have no equal here.
        revision:
          type: integer
          format: int64
        rules:
          type: array
          items:
            type: string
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
    RunTally:
      type: object
      required:
      - passed
      - failed
      - errors
      - queries
      - engine_seconds
      properties:
        engine_seconds:
          type: number
          format: double
          description: The time that its queries took in their engines, added up.
        errors:
          type: integer
          minimum: 0
        failed:
          type: integer
          minimum: 0
        passed:
          type: integer
          minimum: 0
        queries:
          type: integer
          minimum: 0
    SavedPolicy:
      type: object
      required:
      - policy
      - revision
      properties:
        policy:
          $ref: '#/components/schemas/Policy'
        revision:
          type: integer
          format: int64
    SchemaHistory:
      type: object
      required:
      - versions
      - truncated
      properties:
        truncated:
          type: boolean
          description: Whether it was cut off at 1,000.
        versions:
          type: array
          items:
            $ref: '#/components/schemas/SchemaVersion'
          description: The latest first.
    SchemaVersion:
      allOf:
      - $ref: '#/components/schemas/DatasetDifference'
      - type: object
        required:
        - revision
        - time
        properties:
          revision:
            type: integer
            format: int64
          time:
            type: string
            format: date-time
    SearchHit:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - profile
        - tags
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
          profile:
            $ref: '#/components/schemas/Profile'
          tags:
            type: array
            items:
              $ref: '#/components/schemas/TagBadge'
            description: Its tags and those of its columns.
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
          description: The matches by each filter but `property`, the most frequent value first.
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
    ServiceType:
      type: string
      enum:
      - hive
      - hdfs
      - metadata
      - tag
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
    SignInWays:
      type: object
      required:
      - oidc
      properties:
        oidc:
          type: boolean
          description: Whether a browser can be sent to `/api/v1/login/oidc`.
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
    StatementDecision:
      type: object
      required:
      - allowed
      - denials
      - masks
      - row_filters
      properties:
        allowed:
          type: boolean
        denials:
          type: array
          items:
            $ref: '#/components/schemas/Denial'
        masks:
          type: array
          items:
            $ref: '#/components/schemas/AppliedMask'
        rewritten:
          type:
          - string
          - 'null'
          description: Set if it was asked for and the statement is allowed.
        row_filters:
          type: array
          items:
            $ref: '#/components/schemas/AppliedFilter'
    StatementQuestion:
      type: object
      required:
      - sql
      properties:
        default_schema:
          type:
          - string
          - 'null'
          description: '`default` unless given.'
        dialect:
          type:
          - string
          - 'null'
          description: '`hive` unless given.'
        draft:
          type: boolean
          description: 'For an editor''s hints: it is not logged, and so is nothing to act on and is not rewritten.'
        groups:
          type: array
          items:
            type: string
          description: Groups that the user has beside those known here.
        rewrite:
          type: boolean
          description: Also give the SQL with masks and row filters applied, and deny it where they can't be.
        source:
          type:
          - string
          - 'null'
          description: '`default` unless given.'
        sql:
          type: string
        user:
          type:
          - string
          - 'null'
          description: The caller unless given. Admins, stewards and auditors may ask about others.
      additionalProperties: false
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
    StoredRule:
      type: object
      required:
      - name
      - table
      - rule
      - author
      properties:
        author:
          type: string
          description: Who saved it last. It runs with that account's right to read.
        latest:
          oneOf:
          - $ref: '#/components/schemas/QualityResult'
            description: Of the latest day that it has checked. Null if it has not run since it was changed.
          - type: 'null'
        name:
          type: string
        rule:
          $ref: '#/components/schemas/QualityRule'
          description: As `PUT` takes it.
        set:
          type:
          - string
          - 'null'
          description: The file or group that it was imported with.
        table:
          type: string
    StoredRuleList:
      type: object
      required:
      - rules
      properties:
        next:
          type:
          - string
          - 'null'
        rules:
          type: array
          items:
            $ref: '#/components/schemas/StoredRule'
    SuggestedTag:
      type: object
      required:
      - asset
      - tag
      properties:
        asset:
          type: string
        tag:
          type: string
    Suggestion:
      type: object
      required:
      - asset
      - tag
      - fields
      - reason
      properties:
        asset:
          type: string
          description: A column.
        comment:
          type:
          - string
          - 'null'
        fields:
          type: array
          items:
            type: string
          description: The JSON paths or struct fields that accepting it tags. Empty for the whole column.
        reason:
          type: string
        tag:
          type: string
          description: '`phone`, `id_card`, `imei`, `email` or `bank_card`.'
    SuggestionList:
      type: object
      required:
      - suggestions
      properties:
        next:
          type:
          - string
          - 'null'
          description: Set if there are more datasets to look at, even when this page is empty.
        suggestions:
          type: array
          items:
            $ref: '#/components/schemas/Suggestion'
    SuggestionVerdicts:
      type: object
      properties:
        accept:
          type: array
          items:
            $ref: '#/components/schemas/SuggestedTag'
          description: Tags to set. One of the five that is not yet defined is made, sensitive and below `PII`.
        dismiss:
          type: array
          items:
            $ref: '#/components/schemas/SuggestedTag'
          description: Never to be suggested again.
      additionalProperties: false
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
    TableJoin:
      type: object
      required:
      - left
      - right
      - left_columns
      - right_columns
      - statements
      - jobs
      properties:
        jobs:
          type: array
          items:
            $ref: '#/components/schemas/JobName'
        left:
          type: string
        left_columns:
          type: array
          items:
            type: string
          description: Each equals the one at its position in `right_columns`.
        right:
          type: string
        right_columns:
          type: array
          items:
            type: string
        statements:
          type: integer
          description: How many statements join them so.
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
    TagDifference:
      type: object
      required:
      - asset
      - tag
      - change
      properties:
        after:
          oneOf:
          - $ref: '#/components/schemas/TagBadge'
          - type: 'null'
        asset:
          type: string
        before:
          oneOf:
          - $ref: '#/components/schemas/TagBadge'
          - type: 'null'
        change:
          $ref: '#/components/schemas/DifferenceKind'
        tag:
          type: string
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
    UncheckedColumn:
      type: object
      required:
      - name
      - feeds
      properties:
        feeds:
          type: array
          items:
            type: string
          description: The charts and dashboards that it feeds.
        name:
          type: string
    UncheckedColumnList:
      type: object
      required:
      - columns
      properties:
        columns:
          type: array
          items:
            $ref: '#/components/schemas/UncheckedColumn'
        next:
          type:
          - string
          - 'null'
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
    UnusedList:
      type: object
      description: Tables that nothing reads, or that have columns which nothing reads, in order of name.
      required:
      - tables
      - blind_spots
      properties:
        blind_spots:
          type: array
          items:
            type: string
          description: The reads that this answer can't see, as sentences.
        next:
          type:
          - string
          - 'null'
          description: Set if there are more tables to look at, even after a short or empty page.
        tables:
          type: array
          items:
            $ref: '#/components/schemas/UnusedTable'
    UnusedTable:
      allOf:
      - $ref: '#/components/schemas/AssetSummary'
      - type: object
        required:
        - owners
        - whole
        - columns
        - idle_jobs
        properties:
          columns:
            type: array
            items:
              type: string
          idle_jobs:
            type: integer
            description: Jobs that would read it, but whose last run is older than `days`.
            minimum: 0
          owners:
            type: array
            items:
              type: string
          whole:
            type: boolean
            description: Whether nothing reads it at all. Then `columns` is empty.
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
    ValiditySchedule:
      type: object
      properties:
        endTime:
          type: string
          description: '`yyyy/MM/dd HH:mm:ss`, included.'
          default: ''
        recurrences:
          type: array
          items:
            $ref: '#/components/schemas/Recurrence'
          default: []
        startTime:
          type: string
          description: '`yyyy/MM/dd HH:mm:ss`, included.'
          default: ''
        timeZone:
          type: string
          description: Such as `Asia/Shanghai`. UTC unless given.
          default: ''
    Webhook:
      allOf:
      - $ref: '#/components/schemas/WebhookSettings'
      - type: object
        required:
        - name
        properties:
          name:
            type: string
    WebhookFormat:
      type: string
      enum:
      - json
      - dingtalk
      - wecom
      - feishu
      - slack
    WebhookList:
      type: object
      required:
      - webhooks
      properties:
        webhooks:
          type: array
          items:
            $ref: '#/components/schemas/Webhook'
    WebhookSettings:
      type: object
      properties:
        errors_only:
          type: boolean
          description: Whether it is spared what is only a warning.
        format:
          $ref: '#/components/schemas/WebhookFormat'
        signing_secret:
          type:
          - string
          - 'null'
          description: The name of the secret with which DingTalk's or Feishu's messages are signed.
        url:
          type:
          - string
          - 'null'
          description: Only for `json`, and only one that holds no token.
        url_secret:
          type:
          - string
          - 'null'
          description: The name of the secret that holds the URL.
    Worklist:
      type: object
      description: 'What lint finds in today''s jobs: mistakes first, and then by place.'
      required:
      - findings
      - total
      - by_owner
      - by_category
      - by_rule
      properties:
        by_category:
          type: array
          items:
            $ref: '#/components/schemas/Count'
        by_owner:
          type: array
          items:
            $ref: '#/components/schemas/Count'
          description: Those without an owner have the empty name.
        by_rule:
          type: array
          items:
            $ref: '#/components/schemas/Count'
        findings:
          type: array
          items:
            $ref: '#/components/schemas/OwnedFinding'
        next:
          type:
          - integer
          - 'null'
          description: Set if there are more.
          minimum: 0
        total:
          type: integer
          description: How many match, on all pages. The counts below are of these too.
          minimum: 0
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
