openapi: 3.1.0
info:
  title: Snake Lab
  version: '1'
  description: Train Snake agents, and replay their games.
paths:
  /api/checkpoints:
    get:
      operationId: list_checkpoints
      description: Each phase's best, then its latest, newest first. Filter by `stage_id`,
        `phase`, `type` and `trial`.
      parameters:
      - in: query
        name: phase
        schema:
          enum:
          - bc
          - ppo
          type: string
          x-spec-enum-id: 44a1caee2cff2c30
          minLength: 1
      - in: query
        name: stage_id
        schema:
          type: integer
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      - in: query
        name: type
        schema:
          enum:
          - best
          - latest
          type: string
          x-spec-enum-id: 17081553a32b450b
          minLength: 1
      tags:
      - checkpoints
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Checkpoint'
          description: ''
  /api/checkpoints/{checkpoint_id}/rollouts:
    post:
      operationId: generate_rollouts
      description: Queue ten games to replace this checkpoint's manual ones. An ambiguous
        id needs a stage and phase.
      parameters:
      - in: path
        name: checkpoint_id
        schema:
          type: string
        required: true
      tags:
      - checkpoints
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ManualRollouts'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/ManualRollouts'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ManualRollouts'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
  /api/comparisons:
    get:
      operationId: list_comparisons
      description: The comparisons, newest first.
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/ComparisonItem'
          description: ''
    post:
      operationId: start_comparison
      description: Queue a new comparison on the job worker.
      tags:
      - comparisons
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewComparison'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/NewComparison'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewComparison'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
  /api/comparisons/{comparison_id}:
    get:
      operationId: get_comparison
      description: How far a comparison has got, and then its result.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
  /api/comparisons/{comparison_id}/cancel:
    post:
      operationId: cancel_comparison
      description: Give the comparison up. It turns `failed`, with the reason `job_cancelled`.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
  /api/comparisons/{comparison_id}/games/{game}/{policy}:
    get:
      operationId: get_comparison_game
      description: The game that one policy played on one seed. Both are counted from
        0.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      - in: path
        name: game
        schema:
          type: integer
        required: true
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 2048
          minimum: 0
        description: By default the whole game, or 200 steps if it has more than 2048.
      - in: query
        name: offset
        schema:
          type: integer
          minimum: 0
          default: 0
      - in: path
        name: policy
        schema:
          type: integer
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
  /api/comparisons/{comparison_id}/games/{game}/{policy}/explanation:
    post:
      operationId: explain_comparison_game
      description: Queue a job that finds the move that lost this game.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      - in: path
        name: game
        schema:
          type: integer
        required: true
      - in: path
        name: policy
        schema:
          type: integer
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExplanationJob'
          description: ''
  /api/comparisons/{comparison_id}/leaderboard.csv:
    get:
      operationId: download_leaderboard
      description: A row for each policy, the best first.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            text/csv:
              schema:
                type: string
                format: binary
          description: ''
  /api/comparisons/{comparison_id}/patterns/{policy}:
    get:
      operationId: get_comparison_patterns
      description: 'Over one policy''s games: where it died, and its steps for each
        food.'
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      - in: path
        name: policy
        schema:
          type: integer
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Patterns'
          description: ''
  /api/comparisons/{comparison_id}/remove:
    post:
      operationId: remove_comparison
      description: Delete a comparison that has ended, with its games, and list those
        that remain.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/ComparisonItem'
          description: ''
  /api/comparisons/{comparison_id}/result.html:
    get:
      operationId: download_comparison_html
      description: The comparison's page, with a few games of each policy, as one
        file that needs no server.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            text/html:
              schema:
                type: string
                format: binary
          description: ''
  /api/comparisons/{comparison_id}/starts.jsonl:
    get:
      operationId: download_starts
      description: The comparison's own copy of its positions, as `--starts` takes
        them.
      parameters:
      - in: path
        name: comparison_id
        schema:
          type: string
        required: true
      tags:
      - comparisons
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/jsonl:
              schema:
                type: string
                format: binary
          description: ''
  /api/demos:
    get:
      operationId: list_demos
      description: The sets of demonstrations, newest first.
      tags:
      - demos
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/DemoSet'
          description: ''
    post:
      operationId: add_demo
      description: Replay a game by the rules, and keep it. The same game again is
        kept once.
      tags:
      - demos
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDemo'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/NewDemo'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewDemo'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DemoSetDetail'
          description: ''
  /api/demos/{name}:
    get:
      operationId: get_demos
      description: One set, with its games.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - demos
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DemoSetDetail'
          description: ''
  /api/demos/{name}/clone:
    post:
      operationId: clone_demos
      description: Start an experiment in which BC learns from the set.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - demos
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Clone'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Clone'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Clone'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentDetail'
          description: ''
  /api/demos/{name}/download:
    get:
      operationId: download_demos
      description: A set's rollout files.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - demos
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
  /api/demos/{name}/games/{game_id}:
    get:
      operationId: get_demo
      description: One game of a set.
      parameters:
      - in: path
        name: game_id
        schema:
          type: string
        required: true
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 2048
          minimum: 0
        description: By default the whole game, or 200 steps if it has more than 2048.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: offset
        schema:
          type: integer
          minimum: 0
          default: 0
      tags:
      - demos
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
  /api/demos/{name}/games/{game_id}/remove:
    post:
      operationId: remove_demo
      description: Delete one game.
      parameters:
      - in: path
        name: game_id
        schema:
          type: string
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - demos
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DemoSetDetail'
          description: ''
  /api/demos/{name}/games/{game_id}/trim:
    post:
      operationId: trim_demo
      description: Keep only some of a game's steps. It gets a new id.
      parameters:
      - in: path
        name: game_id
        schema:
          type: string
        required: true
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - demos
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Trim'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Trim'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Trim'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DemoSetDetail'
          description: ''
  /api/demos/{name}/remove:
    post:
      operationId: remove_demos
      description: Delete a set, and list those that remain. Runs keep their own copies.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - demos
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/DemoSet'
          description: ''
  /api/evolve:
    get:
      operationId: list_evolve_runs
      description: The runs of the RL Loop, newest first.
      tags:
      - evolve
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/LoopRun'
          description: ''
    post:
      operationId: start_evolve_run
      description: Start a run on the training worker. A request may not name a file
        to read, or a module to import.
      tags:
      - evolve
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LoopStart'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/LoopStart'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/LoopStart'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
  /api/evolve/{run}:
    get:
      operationId: get_evolve_run
      description: One run, with its curves and its latest questions.
      parameters:
      - in: path
        name: run
        schema:
          type: integer
        required: true
      tags:
      - evolve
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
  /api/evolve/{run}/remove:
    post:
      operationId: remove_evolve_run
      description: Delete a run that is not running, with its policies, and list those
        that remain.
      parameters:
      - in: path
        name: run
        schema:
          type: integer
        required: true
      tags:
      - evolve
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/LoopRun'
          description: ''
  /api/evolve/{run}/resume:
    post:
      operationId: resume_evolve_run
      description: Go on from the run's last save, with the seed and settings that
        it began with.
      parameters:
      - in: path
        name: run
        schema:
          type: integer
        required: true
      tags:
      - evolve
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
  /api/evolve/{run}/stop:
    post:
      operationId: stop_evolve_run
      description: Save the run and pause it. Sent again while it is stopping, it
        skips the last comparison.
      parameters:
      - in: path
        name: run
        schema:
          type: integer
        required: true
      tags:
      - evolve
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
  /api/experiments:
    get:
      operationId: list_experiments
      description: The experiments, newest first.
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/ExperimentSummary'
          description: ''
    post:
      operationId: start_experiment
      description: Make an experiment, or add seeds or values to one, and run it on
        the training worker.
      tags:
      - experiments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Experiment'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Experiment'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Experiment'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentDetail'
          description: ''
  /api/experiments/{number}:
    get:
      operationId: get_experiment
      description: 'One experiment: its variants, their trials and scores, and the
        verdict.'
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentDetail'
          description: ''
  /api/experiments/{number}/curves:
    get:
      operationId: get_experiment_curves
      description: 'One figure of the evals in training: for each seed, and each variant''s
        mean.'
      parameters:
      - in: query
        name: against
        schema:
          enum:
          - episodes
          - steps
          - seconds
          type: string
          x-spec-enum-id: 22a8757a32152a34
          default: episodes
          minLength: 1
      - in: query
        name: figure
        schema:
          enum:
          - win_rate
          - coverage
          - eval_steps
          - eval_reward
          type: string
          x-spec-enum-id: 5421c63fc25e18e3
          default: coverage
          minLength: 1
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/VariantCurve'
          description: ''
  /api/experiments/{number}/note:
    post:
      operationId: annotate_experiment
      description: Replace the note.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Note'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Note'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Note'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentDetail'
          description: ''
  /api/experiments/{number}/remove:
    post:
      operationId: remove_experiment
      description: Delete an experiment that is not running, with its trials, and
        list those that remain.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/ExperimentSummary'
          description: ''
  /api/experiments/{number}/result.html:
    get:
      operationId: download_experiment_html
      description: The experiment's page, with a few games of each variant, as one
        file that needs no server.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            text/html:
              schema:
                type: string
                format: binary
          description: ''
  /api/experiments/{number}/resume:
    post:
      operationId: resume_experiment
      description: Go on with the trials that have not ended.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentDetail'
          description: ''
  /api/experiments/{number}/stop:
    post:
      operationId: stop_experiment
      description: Save the trials that are training, and pause.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentDetail'
          description: ''
  /api/experiments/{number}/trials.csv:
    get:
      operationId: download_experiment
      description: A row for each trial.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            text/csv:
              schema:
                type: string
                format: binary
          description: ''
  /api/experiments/estimates:
    post:
      operationId: estimate_experiment
      description: Check a request, and queue a job that times a little of its work.
        No experiment is made.
      tags:
      - experiments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Experiment'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Experiment'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Experiment'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentEstimate'
          description: ''
  /api/experiments/estimates/{job_id}:
    get:
      operationId: get_experiment_estimate
      description: How far such a job has got, and then its answer.
      parameters:
      - in: path
        name: job_id
        schema:
          type: string
        required: true
      tags:
      - experiments
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentEstimate'
          description: ''
  /api/explanations/{job_id}:
    get:
      operationId: get_explanation
      description: How far such a job has got, and then its answer.
      parameters:
      - in: path
        name: job_id
        schema:
          type: string
        required: true
      tags:
      - explanations
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExplanationJob'
          description: ''
  /api/export/gif:
    get:
      operationId: download_gif
      description: A game as an animated GIF. A long game is thinned.
      parameters:
      - in: query
        name: created_at_ms
        schema:
          type: integer
        description: 'Refuse unless this is the game''s: another may have taken its
          id since.'
      - in: query
        name: game
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`.
        required: true
      - in: query
        name: theme
        schema:
          enum:
          - light
          - dark
          type: string
          x-spec-enum-id: 464a35ff8edec77e
          default: light
          minLength: 1
      tags:
      - export
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            image/gif:
              schema:
                type: string
                format: binary
          description: ''
  /api/export/html:
    get:
      operationId: download_html
      description: A game and the player, as one file that needs no server.
      parameters:
      - in: query
        name: created_at_ms
        schema:
          type: integer
        description: 'Refuse unless this is the game''s: another may have taken its
          id since.'
      - in: query
        name: game
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`.
        required: true
      tags:
      - export
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            text/html:
              schema:
                type: string
                format: binary
          description: ''
  /api/export/size:
    get:
      operationId: get_export_size
      description: How large a game is with every step spelled out.
      parameters:
      - in: query
        name: created_at_ms
        schema:
          type: integer
        description: 'Refuse unless this is the game''s: another may have taken its
          id since.'
      - in: query
        name: game
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`.
        required: true
      tags:
      - export
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportSize'
          description: ''
  /api/export/steps:
    get:
      operationId: download_steps
      description: A game's rollout file with every step spelled out, streamed.
      parameters:
      - in: query
        name: allow_large
        schema:
          type: boolean
          default: false
        description: Needed for a file of over 1 GB.
      - in: query
        name: created_at_ms
        schema:
          type: integer
        description: 'Refuse unless this is the game''s: another may have taken its
          id since.'
      - in: query
        name: game
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`.
        required: true
      tags:
      - export
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rollout'
          description: ''
  /api/export/trace:
    get:
      operationId: download_trace
      description: 'A game''s rollout file in the short form: its trace, and no steps.'
      parameters:
      - in: query
        name: created_at_ms
        schema:
          type: integer
        description: 'Refuse unless this is the game''s: another may have taken its
          id since.'
      - in: query
        name: game
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Such as `10/ppo/eval/000000012-3`, `10/bc/manual/best` or `pretrained:10`.
        required: true
      tags:
      - export
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rollout'
          description: ''
  /api/health:
    get:
      operationId: get_health
      description: Answers while the web server lives. The training worker asks after
        each round.
      tags:
      - health
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          description: ''
  /api/jobs/{job_id}:
    get:
      operationId: get_job
      description: How far a job has got, and why it failed if it did.
      parameters:
      - in: path
        name: job_id
        schema:
          type: string
        required: true
      tags:
      - jobs
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
  /api/jobs/{job_id}/cancel:
    post:
      operationId: cancel_job
      description: The job then fails with `job_cancelled`. One that has ended stays
        as it is.
      parameters:
      - in: path
        name: job_id
        schema:
          type: string
        required: true
      tags:
      - jobs
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobState'
          description: ''
  /api/pins:
    get:
      operationId: list_pins
      description: The pins, newest first.
      tags:
      - pins
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Pin'
          description: ''
    post:
      operationId: add_pin
      description: Keep a copy of a policy under a name.
      tags:
      - pins
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPin'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/NewPin'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewPin'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pin'
          description: ''
  /api/pins/{name}/download:
    get:
      operationId: download_pin
      description: The pin's file, which the commands take as a POLICY.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - pins
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: ''
  /api/pins/{name}/remove:
    post:
      operationId: remove_pin
      description: Delete the pin and its copy of the weights, and list those that
        remain.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - pins
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Pin'
          description: ''
  /api/play/games:
    post:
      operationId: start_policy_game
      description: Queue a job in which a policy plays one game.
      tags:
      - play
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPolicyGame'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/NewPolicyGame'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewPolicyGame'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyGame'
          description: ''
  /api/play/games/{job_id}:
    get:
      operationId: get_policy_game
      description: How far such a job has got, and then its game.
      parameters:
      - in: path
        name: job_id
        schema:
          type: string
        required: true
      tags:
      - play
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PolicyGame'
          description: ''
  /api/play/insights:
    post:
      operationId: start_insight
      description: Queue a job that asks a policy and a teacher about a game's positions.
      tags:
      - play
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewInsight'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/NewInsight'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewInsight'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GameInsight'
          description: ''
  /api/play/insights/{job_id}:
    get:
      operationId: get_insight
      description: How far such a job has got, and then its answer.
      parameters:
      - in: path
        name: job_id
        schema:
          type: string
        required: true
      tags:
      - play
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GameInsight'
          description: ''
  /api/policies:
    get:
      operationId: list_policies
      description: Every policy that can be compared. All but the teachers can be
        pinned, and a checkpoint inherited.
      tags:
      - policies
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Policy'
          description: ''
  /api/pretrained:
    get:
      operationId: list_pretrained
      description: The policies that come with Snake Lab, by recipe, smallest board
        first.
      tags:
      - pretrained
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Pretrained'
          description: ''
  /api/pretrained/{pretrained_id}/game:
    get:
      operationId: get_pretrained_game
      description: A game that a pretrained policy played. Its id is such as `10`
        or `vision-10`.
      parameters:
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 2048
          minimum: 0
        description: By default the whole game, or 200 steps if it has more than 2048.
      - in: query
        name: offset
        schema:
          type: integer
          minimum: 0
          default: 0
      - in: path
        name: pretrained_id
        schema:
          type: string
        required: true
      tags:
      - pretrained
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
  /api/recipes:
    get:
      operationId: list_recipes
      description: The recipes that a phase can start with.
      tags:
      - recipes
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recipes'
          description: ''
  /api/rollouts:
    get:
      operationId: list_rollouts
      description: Rollouts, filtered by `stage_id`, `phase`, `source`, `checkpoint_id`
        and `trial`.
      parameters:
      - in: query
        name: checkpoint_id
        schema:
          type: string
          pattern: ^[0-9]{9}$
          minLength: 1
      - in: query
        name: phase
        schema:
          enum:
          - bc
          - ppo
          type: string
          x-spec-enum-id: 44a1caee2cff2c30
          minLength: 1
      - in: query
        name: source
        schema:
          enum:
          - eval
          - manual
          type: string
          x-spec-enum-id: 90cb16a67f157aee
          minLength: 1
      - in: query
        name: stage_id
        schema:
          type: integer
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - rollouts
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/RolloutItem'
          description: ''
  /api/rollouts/{rollout_id}:
    get:
      operationId: get_rollout
      description: One game. It needs `stage_id`, `phase` and `source`; `offset` and
        `limit` choose the steps.
      parameters:
      - in: query
        name: created_at_ms
        schema:
          type: integer
        description: 'Refuse unless this is the game''s: another may have taken its
          id since.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 2048
          minimum: 0
        description: By default the whole game, or 200 steps if it has more than 2048.
      - in: query
        name: offset
        schema:
          type: integer
          minimum: 0
          default: 0
      - in: query
        name: phase
        schema:
          enum:
          - bc
          - ppo
          type: string
          x-spec-enum-id: 44a1caee2cff2c30
          minLength: 1
        required: true
      - in: query
        name: preview
        schema:
          type: boolean
          default: false
        description: Record no `rollout_play` event.
      - in: path
        name: rollout_id
        schema:
          type: string
        required: true
      - in: query
        name: source
        schema:
          enum:
          - eval
          - manual
          type: string
          x-spec-enum-id: 90cb16a67f157aee
          minLength: 1
        required: true
      - in: query
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - rollouts
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
        '204':
          description: 'With `preview` only: training has trimmed the game since it
            was listed.'
  /api/rollouts/{rollout_id}/explanation:
    post:
      operationId: explain_rollout
      description: Queue a job that finds the move that lost this game.
      parameters:
      - in: path
        name: rollout_id
        schema:
          type: string
        required: true
      tags:
      - rollouts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RolloutAddress'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/RolloutAddress'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/RolloutAddress'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExplanationJob'
          description: ''
  /api/settings:
    get:
      operationId: list_settings
      description: Every setting of BC, PPO and the plug-ins, with what it takes.
        /api/recipes has their values.
      tags:
      - settings
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/SettingFacts'
          description: ''
  /api/stages:
    get:
      operationId: list_stages
      description: Every stage, smallest first.
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Stage'
          description: ''
    post:
      operationId: add_stage
      description: Add a board size.
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewStage'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/NewStage'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewStage'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}:
    get:
      operationId: get_stage
      description: 'One stage: its state, its newest metrics and eval rollouts, its
        run, and what may be done to it.'
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/{phase}/complete:
    get:
      operationId: complete_phase_by_get
      description: 'Mark the paused phase as completed. With `eval_pending`, it first
        runs that eval: poll for the end.'
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
    post:
      operationId: complete_phase
      description: 'Mark the paused phase as completed. With `eval_pending`, it first
        runs that eval: poll for the end.'
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/{phase}/history:
    get:
      operationId: get_history
      description: Every curve of a phase, from its start. A long one keeps the lowest
        and highest point of each span.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: query
        name: points
        schema:
          type: integer
          maximum: 5000
          minimum: 10
          default: 600
        description: The most points that a series may have.
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/History'
          description: ''
  /api/stages/{stage_id}/{phase}/history.csv:
    get:
      operationId: download_history
      description: Every curve of a phase, with a row for each episode.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            text/csv:
              schema:
                type: string
                format: binary
          description: ''
  /api/stages/{stage_id}/{phase}/log:
    get:
      operationId: get_log
      description: The last lines of a phase's log.
      parameters:
      - in: query
        name: lines
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Log'
          description: ''
  /api/stages/{stage_id}/{phase}/parent.pt:
    get:
      operationId: download_parent
      description: The weights that a phase started from, for `train --from-run …
        --parent`.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: ''
  /api/stages/{stage_id}/{phase}/plugins.json:
    get:
      operationId: download_plug_ins
      description: The source of a phase's plug-ins, in each version that it trained
        with.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
  /api/stages/{stage_id}/{phase}/resume:
    get:
      operationId: resume_phase_by_get
      description: |-
        Go on from the paused phase's newest readable checkpoint. A named phase must be the current one.

        A start's parameters are refused unless they are what the phase began with.
      parameters:
      - in: query
        name: inherit
        schema:
          type: string
          minLength: 1
        description: 'For a stage''s first phase: the previous stage''s `best` or
          `latest`, `none`, or a policy.'
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: query
        name: recipe
        schema:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
          minLength: 1
      - in: query
        name: seed
        schema:
          type: integer
          maximum: 4294967295
          minimum: 0
          format: int64
      - in: query
        name: settings
        schema:
          type: object
          additionalProperties: {}
        description: 'Overrides, such as `{"ppo.lr": 0.0003}`.'
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: target_coverage
        schema:
          type: number
          format: double
          maximum: 1
          minimum: 0
        description: Pause at the first eval that reaches it.
      - in: query
        name: to_budget
        schema:
          type: boolean
        description: Pause when the recipe's budget is spent.
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
    post:
      operationId: resume_phase
      description: |-
        Go on from the paused phase's newest readable checkpoint. A named phase must be the current one.

        A start's parameters are refused unless they are what the phase began with.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Start'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Start'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Start'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/{phase}/run:
    get:
      operationId: get_run
      description: A phase's settings, seed, device, library versions and ancestry.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
  /api/stages/{stage_id}/{phase}/run.json:
    get:
      operationId: download_run
      description: A phase's `run.json`, for `train --from-run`.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: trial
        schema:
          type: string
          maxLength: 80
          minLength: 1
        description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
  /api/stages/{stage_id}/{phase}/start:
    get:
      operationId: start_phase_by_get
      description: Start the phase on the training worker. With no teacher or demonstrations,
        either starts `ppo`.
      parameters:
      - in: query
        name: inherit
        schema:
          type: string
          minLength: 1
        description: 'For a stage''s first phase: the previous stage''s `best` or
          `latest`, `none`, or a policy.'
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: query
        name: recipe
        schema:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
          minLength: 1
      - in: query
        name: seed
        schema:
          type: integer
          maximum: 4294967295
          minimum: 0
          format: int64
      - in: query
        name: settings
        schema:
          type: object
          additionalProperties: {}
        description: 'Overrides, such as `{"ppo.lr": 0.0003}`.'
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      - in: query
        name: target_coverage
        schema:
          type: number
          format: double
          maximum: 1
          minimum: 0
        description: Pause at the first eval that reaches it.
      - in: query
        name: to_budget
        schema:
          type: boolean
        description: Pause when the recipe's budget is spent.
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
    post:
      operationId: start_phase
      description: Start the phase on the training worker. With no teacher or demonstrations,
        either starts `ppo`.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Start'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Start'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Start'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/{phase}/stop:
    get:
      operationId: stop_phase_by_get
      description: Ask the run to stop. The phase turns `paused` once its weights
        and their eval are on disk.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: query
        name: skip_eval
        schema:
          type: boolean
        description: Pause once the weights are saved. Resume or complete scores them.
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
    post:
      operationId: stop_phase
      description: Ask the run to stop. The phase turns `paused` once its weights
        and their eval are on disk.
      parameters:
      - in: path
        name: phase
        schema:
          type: string
          enum:
          - bc
          - ppo
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Stop'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Stop'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Stop'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/complete:
    post:
      operationId: complete_stage
      description: 'Mark the paused phase as completed. With `eval_pending`, it first
        runs that eval: poll for the end.'
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/pause:
    post:
      operationId: pause_stage
      description: Ask the run to stop. The phase turns `paused` once its weights
        and their eval are on disk.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Stop'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Stop'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Stop'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/remove:
    post:
      operationId: remove_stage
      description: Remove a stage that has not begun, and list those that remain.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Stage'
          description: ''
  /api/stages/{stage_id}/reopen:
    post:
      operationId: reopen_stage
      description: Turn the completed current phase back to `paused`.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/reset:
    get:
      operationId: reset_stage_by_get
      description: Delete the current phase's checkpoints, metrics and rollouts. This
        cannot be undone.
      parameters:
      - in: query
        name: phase
        schema:
          enum:
          - bc
          - ppo
          - none
          type: string
          x-spec-enum-id: da19de6bfbac0a6b
          minLength: 1
        description: Refuse unless this is the current phase.
      - in: query
        name: run_id
        schema:
          type: string
          minLength: 1
        description: Refuse unless this is the current phase's.
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
    post:
      operationId: reset_stage
      description: Delete the current phase's checkpoints, metrics and rollouts. This
        cannot be undone.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Reset'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Reset'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Reset'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/resume:
    post:
      operationId: resume_stage
      description: |-
        Go on from the paused phase's newest readable checkpoint. A named phase must be the current one.

        A start's parameters are refused unless they are what the phase began with.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Start'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Start'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Start'
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/switch:
    post:
      operationId: switch_recipe
      description: Stop the run, pin each phase's best, clear the stage, and start
        it under another recipe.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Switch'
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Switch'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Switch'
        required: true
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a browser request that came from neither the console
            nor the browsable API.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '413':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is too large.'
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: the body is neither JSON nor a form.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
  /api/stages/{stage_id}/switch/plan:
    get:
      operationId: plan_switch
      description: What a switch would start. It changes nothing.
      parameters:
      - in: query
        name: recipe
        schema:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
          minLength: 1
        required: true
      - in: query
        name: run_id
        schema:
          type: string
          minLength: 1
        description: The current phase's. Any other is refused.
        required: true
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SwitchPlan'
          description: ''
  /api/stats:
    get:
      operationId: get_stats
      description: Success rates, coverages and counts, from the event log.
      tags:
      - stats
      responses:
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4004: a bad parameter.'
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4002: an unknown stage, or a missing or damaged file.'
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '4001: the state does not allow it. 4003: another run is training.'
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stats'
          description: ''
components:
  schemas:
    ActionState:
      properties:
        allowed:
          type: boolean
        reason:
          description: The error's key, when not allowed.
          type: string
        message:
          type: string
      required:
      - allowed
      type: object
    Actions:
      properties:
        start_bc:
          $ref: '#/components/schemas/ActionState'
        start_ppo:
          $ref: '#/components/schemas/ActionState'
        stop:
          $ref: '#/components/schemas/ActionState'
        resume:
          $ref: '#/components/schemas/ActionState'
        complete:
          $ref: '#/components/schemas/ActionState'
        reopen:
          $ref: '#/components/schemas/ActionState'
        reset:
          $ref: '#/components/schemas/ActionState'
      required:
      - start_bc
      - start_ppo
      - stop
      - resume
      - complete
      - reopen
      - reset
      type: object
    Ancestor:
      properties:
        name:
          description: The checkpoint's POLICY name when it was inherited.
          type: string
        stage_id:
          anyOf:
          - type: integer
          - type: 'null'
        phase:
          anyOf:
          - enum:
            - bc
            - ppo
            type: string
          - type: 'null'
        checkpoint_id:
          anyOf:
          - type: string
          - type: 'null'
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        recipe:
          anyOf:
          - type: string
          - type: 'null'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
        present:
          description: Its run is still in this data folder.
          type: boolean
        shipped:
          description: It is a pretrained policy, or one that such a policy descends
            from.
          type: boolean
      required:
      - name
      - stage_id
      - phase
      - checkpoint_id
      - run_id
      - recipe
      - seed
      - present
      - shipped
      type: object
    Attribution:
      properties:
        step:
          description: From 0.
          type: integer
        action:
          enum:
          - L
          - S
          - R
          - B
          type: string
        alternative:
          enum:
          - L
          - S
          - R
          type: string
        contribution:
          description: From -1 to 1.
          type: number
        confidence:
          description: From 0 to 1.
          type: number
        cause:
          description: 'A stable key: wall, body, trap, circling or worse.'
          type: string
        reason:
          description: One sentence in English.
          type: string
        features:
          additionalProperties:
            type: number
          type: object
      required:
      - step
      - action
      - alternative
      - contribution
      - confidence
      - cause
      - reason
      - features
      type: object
    Checkpoint:
      properties:
        id:
          pattern: ^[0-9]{9}$
          type: string
        episode:
          type: integer
        coverage:
          type: number
        created_at_ms:
          type: integer
        path:
          type: string
        is_best:
          type: boolean
        games:
          type: integer
        wins:
          type: integer
        games_cut:
          description: By the step cap, with the snake still alive.
          type: integer
        steps_to_win:
          description: The mean of the games that were won.
          type: integer
        openings:
          description: Games to length 8, played if all others are won.
          type: integer
        openings_failed:
          type: integer
        reward_total:
          type: number
        step_count:
          type: integer
        length_max:
          type: integer
        env_steps:
          description: Played in training since the phase began.
          type: integer
        held_out_agreement:
          description: A clone's, with the moves of unseen games.
          type: number
        seconds:
          description: Spent since then, on training and its evals.
          type: number
        trial:
          anyOf:
          - type: string
          - type: 'null'
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        type:
          description: The list that this entry comes from.
          enum:
          - best
          - latest
          type: string
        available:
          description: Its file is there, and not cut short.
          type: boolean
        has_manual_rollouts:
          type: boolean
        manual_rollout_count:
          type: integer
        active_job_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The job playing its rollouts now.
      required:
      - id
      - episode
      - coverage
      - created_at_ms
      - path
      - is_best
      - step_count
      - trial
      - stage_id
      - phase
      - type
      - available
      - has_manual_rollouts
      - manual_rollout_count
      - active_job_id
      type: object
    Clone:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        recipe:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
          default: fast
        title:
          type: string
          description: The experiment's name. If that is taken, a number is added.
    Comparison:
      properties:
        policies:
          items:
            type: string
          type: array
        players:
          description: What each name stood for at the time.
          items:
            $ref: '#/components/schemas/Policy'
          type: array
        size:
          type: integer
        games:
          type: integer
        seed:
          type: integer
        move_seconds:
          type: number
        starts:
          $ref: '#/components/schemas/StartsLabel'
          description: Left out for the usual start.
        created_at_ms:
          type: integer
        error:
          anyOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
          description: In percent.
        id:
          type: string
        result:
          anyOf:
          - $ref: '#/components/schemas/ComparisonResult'
          - type: 'null'
      required:
      - policies
      - players
      - size
      - games
      - seed
      - move_seconds
      - created_at_ms
      - error
      - status
      - progress
      - id
      - result
      type: object
    ComparisonItem:
      properties:
        policies:
          items:
            type: string
          type: array
        players:
          description: What each name stood for at the time.
          items:
            $ref: '#/components/schemas/Policy'
          type: array
        size:
          type: integer
        games:
          type: integer
        seed:
          type: integer
        move_seconds:
          type: number
        starts:
          $ref: '#/components/schemas/StartsLabel'
          description: Left out for the usual start.
        created_at_ms:
          type: integer
        error:
          anyOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
          description: In percent.
        id:
          type: string
      required:
      - policies
      - players
      - size
      - games
      - seed
      - move_seconds
      - created_at_ms
      - error
      - status
      - progress
      - id
      type: object
    ComparisonResult:
      properties:
        confidence:
          description: Of each paired interval. It rises with the pairs.
          type: number
        verdict:
          $ref: '#/components/schemas/Verdict'
        scores:
          items:
            $ref: '#/components/schemas/PolicyScore'
          type: array
        pairs:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
        leaderboard:
          items:
            $ref: '#/components/schemas/Place'
          type: array
        seeds:
          items:
            type: integer
          type: array
        outcomes:
          description: Each policy's games, in the order of `seeds`.
          items:
            $ref: '#/components/schemas/GameByGame'
          type: array
        seconds_per_move:
          description: Each policy's mean, or null if it could not play. It was not
            always kept.
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
        not_played:
          description: Those that an interrupt left out.
          items:
            type: string
          type: array
      required:
      - confidence
      - verdict
      - scores
      - pairs
      - leaderboard
      - seeds
      - outcomes
      type: object
    Coverage:
      properties:
        mean:
          anyOf:
          - type: number
          - type: 'null'
        max:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - mean
      - max
      type: object
    CoverageByPhase:
      properties:
        bc:
          $ref: '#/components/schemas/Coverage'
        ppo:
          $ref: '#/components/schemas/Coverage'
      required:
      - bc
      - ppo
      type: object
    DeathPlace:
      properties:
        cell:
          description: Where the head was.
          items:
            type: integer
          maxItems: 2
          minItems: 2
          type: array
        games:
          items:
            type: integer
          type: array
      required:
      - cell
      - games
      type: object
    DemoGame:
      properties:
        id:
          type: string
        steps:
          type: integer
        coverage:
          type: number
        length_max:
          type: integer
        end_reason:
          enum:
          - win
          - wall
          - body
          - starved
          - step_cap
          - raised
          - bad_move
          - printed
          - too_slow
          - unfinished
          type: string
        created_at_ms:
          type: integer
      required:
      - id
      - steps
      - coverage
      - length_max
      - end_reason
      - created_at_ms
      type: object
    DemoSet:
      properties:
        name:
          type: string
        size:
          type: integer
        created_at_ms:
          type: integer
        game_count:
          type: integer
        steps:
          type: integer
        wins:
          type: integer
        damaged:
          description: Files that cannot be read, and are left out.
          type: integer
      required:
      - name
      - size
      - created_at_ms
      - game_count
      - steps
      - wins
      - damaged
      type: object
    DemoSetDetail:
      properties:
        name:
          type: string
        size:
          type: integer
        created_at_ms:
          type: integer
        game_count:
          type: integer
        steps:
          type: integer
        wins:
          type: integer
        damaged:
          description: Files that cannot be read, and are left out.
          type: integer
        games:
          description: In the order of their saving.
          items:
            $ref: '#/components/schemas/DemoGame'
          type: array
        game_id:
          anyOf:
          - type: string
          - type: 'null'
          description: The game that was just saved or trimmed.
        is_new:
          anyOf:
          - type: boolean
          - type: 'null'
          description: False if the set already had that game.
      required:
      - name
      - size
      - created_at_ms
      - game_count
      - steps
      - wins
      - damaged
      - games
      - game_id
      - is_new
      type: object
    Design:
      description: What all the trials have in common. It never changes.
      properties:
        sizes:
          items:
            type: integer
          minItems: 1
          type: array
        phase:
          anyOf:
          - enum:
            - bc
            - ppo
            type: string
          - type: 'null'
        recipe:
          anyOf:
          - type: string
          - type: 'null'
        inherit:
          anyOf:
          - type: string
          - type: 'null'
        rounds:
          anyOf:
          - type: integer
          - type: 'null'
        games:
          description: The unseen games that score each trial.
          type: integer
        settings:
          additionalProperties:
            anyOf:
            - type: boolean
            - type: integer
            - type: number
            - type: string
          type: object
      required:
      - sizes
      - phase
      - recipe
      - inherit
      - rounds
      - games
      - settings
      type: object
    Difference:
      properties:
        mean:
          description: The first policy's figure less the second's.
          type: number
        interval:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
      required:
      - mean
      - interval
      type: object
    Error:
      properties:
        code:
          enum:
          - 4001
          - 4002
          - 4003
          - 4004
          - 5001
          type: integer
        reason:
          description: A stable key, for programs and translations.
          type: string
        message:
          description: One line in English.
          type: string
      required:
      - code
      - reason
      - message
      type: object
    ErrorReply:
      properties:
        ok:
          description: Always false.
          type: boolean
        error:
          $ref: '#/components/schemas/Error'
      required:
      - ok
      - error
      type: object
    Estimate:
      description: How long a phase takes, from the speed measured at its start and
        then in its rounds.
      properties:
        round_seconds:
          type: number
        remaining_seconds:
          description: Until the recipe's budget is spent.
          type: number
        rounds:
          description: Done so far.
          type: integer
        budget_rounds:
          type: integer
        quicker_recipe:
          anyOf:
          - type: string
          - type: 'null'
          description: Named when the budget takes hours.
      required:
      - round_seconds
      - remaining_seconds
      - rounds
      - budget_rounds
      - quicker_recipe
      type: object
    EvalPoint:
      properties:
        games:
          type: integer
        wins:
          type: integer
        games_cut:
          description: By the step cap, with the snake still alive.
          type: integer
        steps_to_win:
          description: The mean of the games that were won.
          type: integer
        openings:
          description: Games to length 8, played if all others are won.
          type: integer
        openings_failed:
          type: integer
        reward_total:
          type: number
        episode:
          type: integer
        coverage:
          type: number
      required:
      - episode
      - coverage
      type: object
    Evals:
      properties:
        bc:
          items:
            $ref: '#/components/schemas/EvalPoint'
          type: array
        ppo:
          items:
            $ref: '#/components/schemas/EvalPoint'
          type: array
      required:
      - bc
      - ppo
      type: object
    Experiment:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        name:
          type: string
          description: That of an experiment which exists resumes it, or adds to it.
        note:
          type: string
        sizes:
          type: array
          items:
            type: integer
            maximum: 64
            minimum: 4
          description: Each trial's boards. A new experiment needs them.
          maxItems: 500
        phase:
          enum:
          - bc
          - ppo
          type: string
          x-spec-enum-id: 44a1caee2cff2c30
        recipe:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
        inherit:
          type: string
          description: A policy's name; never a path.
          maxLength: 200
        rounds:
          type: integer
          maximum: 1000000
          minimum: 0
        games:
          type: integer
          maximum: 100000
          minimum: 1
        seeds:
          type: array
          items:
            type: integer
            maximum: 4294967295
            minimum: 0
            format: int64
          maxItems: 500
        settings:
          type: object
          additionalProperties: {}
          description: 'Of every trial, such as `{"bc.lr": 0.001}`.'
        vary:
          type: object
          additionalProperties: {}
          description: 'A grid, such as `{"ppo.lr": [0.0001, 0.003]}`.'
        jobs:
          type: integer
          maximum: 64
          minimum: 1
        over:
          type: object
          additionalProperties: {}
          description: 'A search, such as `{"ppo.lr": "1e-5..1e-2:log"}`.'
        trials:
          type: integer
          maximum: 500
          minimum: 1
        confirm_seeds:
          type: integer
          maximum: 500
          minimum: 3
      required:
      - name
    ExperimentDetail:
      properties:
        number:
          type: integer
        name:
          type: string
        note:
          type: string
        status:
          enum:
          - queued
          - running
          - stopping
          - paused
          - completed
          - failed
          - crashed
          type: string
        last_error:
          anyOf:
          - type: string
          - type: 'null'
        created_at_ms:
          anyOf:
          - type: integer
          - type: 'null'
        design:
          anyOf:
          - $ref: '#/components/schemas/Design'
          - type: 'null'
          description: Null if its record is damaged.
        seeds:
          items:
            type: integer
          type: array
        vary:
          additionalProperties:
            items:
              anyOf:
              - type: boolean
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        search:
          anyOf:
          - $ref: '#/components/schemas/Search'
          - type: 'null'
        jobs:
          type: integer
        trial_count:
          description: For a search, with those still to come.
          type: integer
        trials_ended:
          type: integer
        trials_failed:
          type: integer
        trials_to_retry:
          description: Those of the failed that a resume tries again.
          type: integer
        is_exhausted:
          description: A search that has a trial for each of its choices.
          type: boolean
        confidence:
          description: Of each paired interval. It rises with the variants.
          type: number
        differences:
          items:
            $ref: '#/components/schemas/SeedPair'
          type: array
        verdict:
          $ref: '#/components/schemas/Finding'
        variants:
          items:
            $ref: '#/components/schemas/VariantReport'
          type: array
        tensorboard_command:
          type: string
      required:
      - number
      - name
      - note
      - status
      - last_error
      - created_at_ms
      - design
      - seeds
      - vary
      - search
      - jobs
      - trial_count
      - trials_ended
      - trials_failed
      - trials_to_retry
      - is_exhausted
      - confidence
      - differences
      - verdict
      - variants
      - tensorboard_command
      type: object
    ExperimentEstimate:
      properties:
        id:
          type: string
        job:
          $ref: '#/components/schemas/JobState'
        trials:
          type: integer
        phases:
          description: Those to train. Shared ones count once.
          type: integer
        seconds:
          anyOf:
          - type: number
          - type: 'null'
          description: With one job. Null until the job has succeeded.
      required:
      - id
      - job
      - trials
      - phases
      - seconds
      type: object
    ExperimentSummary:
      properties:
        number:
          type: integer
        name:
          type: string
        note:
          type: string
        status:
          enum:
          - queued
          - running
          - stopping
          - paused
          - completed
          - failed
          - crashed
          type: string
        last_error:
          anyOf:
          - type: string
          - type: 'null'
        created_at_ms:
          anyOf:
          - type: integer
          - type: 'null'
        design:
          anyOf:
          - $ref: '#/components/schemas/Design'
          - type: 'null'
          description: Null if its record is damaged.
        seeds:
          items:
            type: integer
          type: array
        vary:
          additionalProperties:
            items:
              anyOf:
              - type: boolean
              - type: integer
              - type: number
              - type: string
            type: array
          type: object
        search:
          anyOf:
          - $ref: '#/components/schemas/Search'
          - type: 'null'
        jobs:
          type: integer
        trial_count:
          description: For a search, with those still to come.
          type: integer
        trials_ended:
          type: integer
        trials_failed:
          type: integer
        trials_to_retry:
          description: Those of the failed that a resume tries again.
          type: integer
        is_exhausted:
          description: A search that has a trial for each of its choices.
          type: boolean
      required:
      - number
      - name
      - note
      - status
      - last_error
      - created_at_ms
      - design
      - seeds
      - vary
      - search
      - jobs
      - trial_count
      - trials_ended
      - trials_failed
      - trials_to_retry
      - is_exhausted
      type: object
    Explanation:
      properties:
        checkpoint_id:
          description: The policy that played the continuations.
          type: string
        policy:
          description: Its name.
          type: string
        own_checkpoint:
          description: False if the game's own has been trimmed.
          type: boolean
        steps_tried:
          type: integer
        sample_size:
          type: integer
        decisive:
          $ref: '#/components/schemas/Attribution'
          description: Left out if no one move would save it.
        alternative:
          $ref: '#/components/schemas/Rollout'
          description: The whole game with the other move.
        same_seed:
          description: False if its later foods were drawn anew.
          type: boolean
      required:
      - checkpoint_id
      - own_checkpoint
      - steps_tried
      - sample_size
      type: object
    ExplanationJob:
      properties:
        job:
          $ref: '#/components/schemas/Job'
        explanation:
          anyOf:
          - $ref: '#/components/schemas/Explanation'
          - type: 'null'
          description: Null until the job has succeeded.
      required:
      - job
      - explanation
      type: object
    ExportSize:
      properties:
        steps_bytes:
          description: About how large the file of `export/steps` is.
          type: integer
        is_large:
          description: Whether that needs `allow_large`.
          type: boolean
      required:
      - steps_bytes
      - is_large
      type: object
    Finding:
      properties:
        key:
          enum:
          - more_wins
          - fewer_steps
          - more_coverage
          - only_fewer_steps
          - only_more_coverage
          - no_difference
          - best_of_all
          - no_single_best
          - no_scores
          - one_variant
          - one_scored
          - too_few_seeds
          - cannot_tell
          - unearned
          - searching
          - confirmed
          - not_confirmed
          type: string
        text:
          description: In English.
          type: string
        better:
          anyOf:
          - type: integer
          - type: 'null'
          description: The variant's number.
      required:
      - key
      - text
      - better
      type: object
    FoodCost:
      properties:
        length:
          description: The snake's, before it ate.
          type: integer
        games:
          type: integer
        mean_steps:
          type: number
      required:
      - length
      - games
      - mean_steps
      type: object
    GameByGame:
      properties:
        steps:
          items:
            type: integer
          type: array
        lengths:
          items:
            type: integer
          type: array
        end_reasons:
          items:
            enum:
            - win
            - wall
            - body
            - starved
            - step_cap
            - raised
            - bad_move
            - printed
            - too_slow
            - unfinished
            type: string
          type: array
      required:
      - steps
      - lengths
      - end_reasons
      type: object
    GameInsight:
      properties:
        id:
          type: string
        job:
          $ref: '#/components/schemas/JobState'
        insight:
          anyOf:
          - $ref: '#/components/schemas/Insight'
          - type: 'null'
          description: Null until the job has succeeded.
      required:
      - id
      - job
      - insight
      type: object
    Health:
      properties:
        ok:
          type: boolean
        status:
          type: string
        version:
          type: string
      required:
      - ok
      - status
      - version
      type: object
    History:
      properties:
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        algorithm:
          type: string
        status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        episode:
          description: The newest.
          type: integer
        tensorboard_command:
          description: Shows this phase, and those beside it.
          type: string
        series:
          items:
            $ref: '#/components/schemas/Series'
          type: array
      required:
      - stage_id
      - phase
      - algorithm
      - status
      - run_id
      - episode
      - tensorboard_command
      - series
      type: object
    Insight:
      description: Each list but `meals` has an item for each position from `offset`
        on, before its move.
      properties:
        offset:
          type: integer
        probabilities:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: The policy's, for L, S and R.
        attention:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          description: 'A ViT''s: a digit for each cell, row by row, with 9 where
            it looks most.'
        teacher_moves:
          type: string
        safe_moves:
          description: The teacher's, such as `LS`.
          items:
            type: string
          type: array
        meals:
          description: Of the whole game.
          items:
            $ref: '#/components/schemas/Meal'
          type: array
      required:
      - offset
      - probabilities
      - attention
      - teacher_moves
      - safe_moves
      - meals
      type: object
    Job:
      properties:
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
          description: In percent.
        error:
          anyOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
        job_id:
          type: string
        trial:
          anyOf:
          - type: string
          - type: 'null'
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        checkpoint_id:
          type: string
        created_at_ms:
          type: integer
        updated_at_ms:
          type: integer
      required:
      - status
      - progress
      - error
      - job_id
      - trial
      - stage_id
      - phase
      - checkpoint_id
      - created_at_ms
      - updated_at_ms
      type: object
    JobState:
      properties:
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
          description: In percent.
        error:
          anyOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
      required:
      - status
      - progress
      - error
      type: object
    LastEval:
      properties:
        games:
          type: integer
        wins:
          type: integer
        games_cut:
          description: By the step cap, with the snake still alive.
          type: integer
        steps_to_win:
          description: The mean of the games that were won.
          type: integer
        openings:
          description: Games to length 8, played if all others are won.
          type: integer
        openings_failed:
          type: integer
        reward_total:
          type: number
        phase:
          enum:
          - bc
          - ppo
          type: string
        eval_id:
          type: string
        episode:
          type: integer
        coverage:
          type: number
        steps:
          type: integer
        length_max:
          type: integer
        created_at_ms:
          type: integer
      required:
      - phase
      - eval_id
      - episode
      - coverage
      - steps
      - created_at_ms
      type: object
    LineEval:
      properties:
        games:
          type: integer
        wins:
          type: integer
        games_cut:
          description: By the step cap, with the snake still alive.
          type: integer
        steps_to_win:
          description: The mean of the games that were won.
          type: integer
        openings:
          description: Games to length 8, played if all others are won.
          type: integer
        openings_failed:
          type: integer
        reward_total:
          type: number
        step_count:
          type: integer
      type: object
    Log:
      properties:
        lines:
          items:
            type: string
          type: array
      required:
      - lines
      type: object
    LoopDetail:
      properties:
        run:
          type: integer
        status:
          enum:
          - queued
          - running
          - stopping
          - paused
          - finished
          - failed
          - crashed
          type: string
        activity:
          anyOf:
          - enum:
            - starting
            - collecting
            - training
            - warming_up
            - evaluating
            - stopping
            type: string
          - type: 'null'
        last_error:
          anyOf:
          - type: string
          - type: 'null'
        lost_episodes:
          description: Those after the last save, which a failure lost.
          type: integer
        policy:
          anyOf:
          - type: string
          - type: 'null'
          description: What it started from.
        env:
          anyOf:
          - type: string
          - type: 'null'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
        max_episodes:
          anyOf:
          - type: integer
          - type: 'null'
        created_at_ms:
          anyOf:
          - type: integer
          - type: 'null'
        stats:
          anyOf:
          - $ref: '#/components/schemas/LoopStats'
          - type: 'null'
          description: Null until the first eval.
        metrics:
          description: The whole run's evals, thinned to 400, oldest first.
          items:
            $ref: '#/components/schemas/LoopMetrics'
          type: array
        questions:
          description: The newest four of each type, newest first.
          items:
            $ref: '#/components/schemas/Question'
          type: array
      required:
      - run
      - status
      - activity
      - last_error
      - lost_episodes
      - policy
      - env
      - seed
      - max_episodes
      - created_at_ms
      - stats
      - metrics
      - questions
      type: object
    LoopMetrics:
      description: One eval.
      properties:
        episode:
          type: integer
        avg_reward:
          anyOf:
          - type: number
          - type: 'null'
        reward_parts:
          additionalProperties:
            type: number
          type: object
        success_rate:
          type: number
        mean_return:
          anyOf:
          - type: number
          - type: 'null'
          description: The environment's own, in these games.
        mean_steps:
          anyOf:
          - type: number
          - type: 'null'
        exploration_rate:
          type: number
        policy_stability:
          anyOf:
          - type: number
          - type: 'null'
          description: Null at the first eval.
        best_success_rate:
          anyOf:
          - type: number
          - type: 'null'
        comparison:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
      required:
      - episode
      - avg_reward
      - reward_parts
      - success_rate
      - mean_return
      - mean_steps
      - exploration_rate
      - policy_stability
      - best_success_rate
      - comparison
      type: object
    LoopRun:
      properties:
        run:
          type: integer
        status:
          enum:
          - queued
          - running
          - stopping
          - paused
          - finished
          - failed
          - crashed
          type: string
        activity:
          anyOf:
          - enum:
            - starting
            - collecting
            - training
            - warming_up
            - evaluating
            - stopping
            type: string
          - type: 'null'
        last_error:
          anyOf:
          - type: string
          - type: 'null'
        lost_episodes:
          description: Those after the last save, which a failure lost.
          type: integer
        policy:
          anyOf:
          - type: string
          - type: 'null'
          description: What it started from.
        env:
          anyOf:
          - type: string
          - type: 'null'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
        max_episodes:
          anyOf:
          - type: integer
          - type: 'null'
        created_at_ms:
          anyOf:
          - type: integer
          - type: 'null'
        stats:
          anyOf:
          - $ref: '#/components/schemas/LoopStats'
          - type: 'null'
          description: Null until the first eval.
      required:
      - run
      - status
      - activity
      - last_error
      - lost_episodes
      - policy
      - env
      - seed
      - max_episodes
      - created_at_ms
      - stats
      type: object
    LoopStart:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        policy:
          type: string
          description: A name, such as `10/ppo/best`; never a path.
          maxLength: 200
        env:
          type: string
          description: Or else a registered Gymnasium id.
          maxLength: 100
        seed:
          type: integer
          maximum: 4294967295
          minimum: 0
          format: int64
          default: 0
        config:
          type: string
          description: YAML with an `rl_loop` section.
    LoopStats:
      properties:
        world:
          type: string
        episodes:
          type: integer
        saved_episodes:
          anyOf:
          - type: integer
          - type: 'null'
          description: Those that a resume would go on from.
        ended_by:
          anyOf:
          - type: string
          - type: 'null'
        avg_reward:
          anyOf:
          - type: number
          - type: 'null'
          description: Of the last 100 episodes.
        reward_parts:
          additionalProperties:
            type: number
          type: object
        eval_episode:
          anyOf:
          - type: integer
          - type: 'null'
          description: That of the last eval.
        success_rate:
          anyOf:
          - type: number
          - type: 'null'
          description: The bare policy's, in the last eval.
        exploration_rate:
          anyOf:
          - type: number
          - type: 'null'
          description: ε.
        policy_stability:
          anyOf:
          - type: number
          - type: 'null'
          description: The share of moves that did not change between the last two
            evals.
        questions:
          type: integer
        attributions:
          type: integer
        best_episode:
          description: 0 while the start is still the best.
          type: integer
        best_held_out_rate:
          anyOf:
          - type: number
          - type: 'null'
          description: The best's, on the held-out games.
        unseen_games:
          type: integer
        unseen_rate_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The start's success rate on those.
        unseen_rate:
          anyOf:
          - type: number
          - type: 'null'
          description: The best's, once the run has ended or paused.
        mean_return:
          anyOf:
          - type: number
          - type: 'null'
          description: The environment's own, for the bare policy in the last eval.
        unseen_return_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The start's, on the unseen games.
        unseen_return:
          anyOf:
          - type: number
          - type: 'null'
          description: The best's, on the same.
        success_test:
          anyOf:
          - type: string
          - type: 'null'
          description: The `environment.success` in use, or `custom`. Null for Snake.
        doubtful_endings:
          description: Episodes that terminated, while none has passed a test that
            may be wrong.
          type: integer
      required:
      - world
      - episodes
      - saved_episodes
      - ended_by
      - avg_reward
      - reward_parts
      - eval_episode
      - success_rate
      - exploration_rate
      - policy_stability
      - questions
      - attributions
      - best_episode
      - best_held_out_rate
      - unseen_games
      - unseen_rate_before
      - unseen_rate
      - mean_return
      - unseen_return_before
      - unseen_return
      - success_test
      - doubtful_endings
      type: object
    ManualRollouts:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        trial:
          type: string
          description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
          maxLength: 80
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
          x-spec-enum-id: 44a1caee2cff2c30
        count:
          type: integer
          maximum: 10
          minimum: 10
        source:
          type: string
          pattern: ^manual$
    Meal:
      properties:
        step:
          description: At which the food appeared.
          type: integer
        steps:
          description: Until it was eaten, or the game ended.
          type: integer
        eaten:
          type: boolean
        teacher_steps:
          anyOf:
          - type: integer
          - type: 'null'
          description: From the same position. Null if the teacher dies on the way.
      required:
      - step
      - steps
      - eaten
      - teacher_steps
      type: object
    Mean:
      properties:
        mean:
          anyOf:
          - type: number
          - type: 'null'
        interval:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: At 95%, over seeds. One seed has none.
        seeds:
          type: integer
      required:
      - mean
      - interval
      - seeds
      type: object
    Means:
      properties:
        win_rate:
          $ref: '#/components/schemas/Mean'
        mean_coverage:
          $ref: '#/components/schemas/Mean'
        steps_to_win:
          $ref: '#/components/schemas/Mean'
          description: Over the seeds that won a game.
      required:
      - win_rate
      - mean_coverage
      - steps_to_win
      type: object
    Metrics:
      properties:
        bc:
          items:
            $ref: '#/components/schemas/MetricsLine'
          type: array
        ppo:
          items:
            $ref: '#/components/schemas/MetricsLine'
          type: array
      required:
      - bc
      - ppo
      type: object
    MetricsLine:
      description: One episode's figures. A learner may add others.
      properties:
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        episode:
          type: integer
        timestamp_ms:
          type: integer
        step_count:
          type: integer
        env_steps:
          type: integer
        partial:
          type: boolean
        coverage:
          type: number
        eval:
          $ref: '#/components/schemas/LineEval'
        bc_loss:
          type: number
        ppo_loss:
          type: number
        reward_mean:
          type: number
        kl:
          type: number
        entropy:
          type: number
      required:
      - stage_id
      - phase
      - episode
      - timestamp_ms
      type: object
    Milestone:
      description: The weights at the end of a round.
      properties:
        rounds:
          type: integer
        episode:
          type: integer
        weights_sha256:
          type: string
      required:
      - rounds
      - episode
      - weights_sha256
      type: object
    NewComparison:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        policies:
          type: array
          items:
            type: string
          description: Names from /api/policies. In a form, one a line.
          maxItems: 64
          minItems: 2
        size:
          type: integer
          maximum: 64
          minimum: 4
          description: By default the policies' own.
        games:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
        seed:
          type: integer
          maximum: 4294967295
          minimum: 0
          format: int64
          default: 0
        move_seconds:
          type: number
          format: double
          maximum: 3600
          minimum: 0.001
          description: What a Python bot may take for a move.
        starts:
          description: 'States to start from, in turn: a list, or the text of a file
            of starts.'
        starts_file:
          type: string
          description: A name for `starts`.
          maxLength: 255
        start_length:
          type: integer
          maximum: 4095
          minimum: 2
      required:
      - policies
    NewDemo:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        name:
          type: string
          description: The set, which is made if it is new.
        rollout:
          description: 'A game: `meta.size`, and a `trace` or `steps`.'
      required:
      - name
      - rollout
    NewInsight:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        created_at_ms:
          type: integer
          description: 'Refuse unless this is the game''s: another may have taken
            its id since.'
        game:
          type: string
          description: A game's name, as for an export.
          maxLength: 200
        rollout:
          description: 'Or else a game: `meta.size`, and a `trace` or `steps`.'
        policy:
          type: string
          maxLength: 200
        teacher:
          enum:
          - streets
          - tree
          - cycle
          type: string
          x-spec-enum-id: 73c84703aa396cfa
          default: tree
        offset:
          type: integer
          minimum: 0
          default: 0
        limit:
          type: integer
          maximum: 2048
          minimum: 1
          default: 2048
    NewPin:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        policy:
          type: string
          description: A name from /api/policies, but for a teacher's.
        name:
          type: string
      required:
      - name
      - policy
    NewPolicyGame:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        policy:
          type: string
          description: A name from /api/policies.
          maxLength: 200
        seed:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          default: 0
          description: The game's own.
        size:
          type: integer
          maximum: 64
          minimum: 4
          description: For a new game.
        state:
          description: Or else the `size`, `snake`, `food` and `dir` to play on from.
      required:
      - policy
    NewStage:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        size:
          type: integer
          maximum: 64
          minimum: 4
      required:
      - size
    Note:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        note:
          type: string
          default: ''
    Origin:
      description: The weights that a phase starts from.
      properties:
        name:
          type: string
        shipped:
          description: They are a pretrained policy's.
          type: boolean
      required:
      - name
      - shipped
      type: object
    Pair:
      properties:
        first:
          type: integer
        second:
          type: integer
        games:
          type: integer
        alike:
          description: Games with the same ending, length and steps.
          type: integer
        both_won:
          type: integer
        only_first_won:
          type: integer
        only_second_won:
          type: integer
        win_rate:
          $ref: '#/components/schemas/Difference'
        steps_to_win:
          anyOf:
          - $ref: '#/components/schemas/Difference'
          - type: 'null'
          description: Over the games that both won.
        coverage:
          $ref: '#/components/schemas/Difference'
        notable_games:
          description: Those that only one won, then the widest gaps.
          items:
            type: integer
          type: array
        verdict:
          $ref: '#/components/schemas/Verdict'
      required:
      - first
      - second
      - games
      - alike
      - both_won
      - only_first_won
      - only_second_won
      - win_rate
      - steps_to_win
      - coverage
      - notable_games
      - verdict
      type: object
    Patterns:
      properties:
        deaths:
          items:
            $ref: '#/components/schemas/DeathPlace'
          type: array
        foods:
          items:
            $ref: '#/components/schemas/FoodCost'
          type: array
      required:
      - deaths
      - foods
      type: object
    PhaseDetail:
      properties:
        id:
          type: string
        trial:
          anyOf:
          - type: string
          - type: 'null'
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        algorithm:
          description: 'The phase''s name as it is shown: BC, PPO, or a plug-in''s.'
          type: string
        status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        skipped:
          description: A BC that the stage went without.
          type: boolean
        episode_count:
          type: integer
        best_coverage:
          anyOf:
          - type: number
          - type: 'null'
        run_id:
          anyOf:
          - type: string
          - type: 'null'
          description: Changes when the phase is reset and restarted.
        recipe:
          anyOf:
          - type: string
          - type: 'null'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
        network:
          anyOf:
          - type: string
          - type: 'null'
        device:
          anyOf:
          - type: string
          - type: 'null'
        last_eval:
          anyOf:
          - $ref: '#/components/schemas/LastEval'
          - type: 'null'
        eval_pending:
          description: It paused before the eval of its newest weights.
          type: boolean
        fitting_recipes:
          description: Those that can go on from its weights.
          items:
            type: string
          type: array
        parent:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
          description: Null if it began with new weights, or has not begun.
        target_coverage:
          anyOf:
          - type: number
          - type: 'null'
          description: The phase pauses when an eval first reaches it.
        teacher_help:
          anyOf:
          - items:
              enum:
              - bc
              - demonstrations
              - masking
              - shaping
              - privileged_critic
              - safety
              - imitation
              - hard_positions
              - lookahead
              - starts
              - plug_in
              - skills
              - inherited
              - unknown
              type: string
            type: array
          - type: 'null'
          description: Empty if none did. Null until the phase has begun.
        changed_plug_ins:
          description: Their source changed after the phase began.
          items:
            type: string
          type: array
      required:
      - id
      - trial
      - stage_id
      - phase
      - algorithm
      - status
      - skipped
      - episode_count
      - best_coverage
      - run_id
      - recipe
      - seed
      - network
      - device
      - last_eval
      - eval_pending
      - fitting_recipes
      - parent
      - target_coverage
      - teacher_help
      - changed_plug_ins
      type: object
    Phases:
      properties:
        bc:
          $ref: '#/components/schemas/PhaseDetail'
        ppo:
          $ref: '#/components/schemas/PhaseDetail'
      required:
      - bc
      - ppo
      type: object
    Pin:
      properties:
        name:
          type: string
        form:
          description: Only a checkpoint can be trained further.
          enum:
          - checkpoint
          - onnx
          - sb3
          - python
          - program
          - built_in
          type: string
        assisted:
          description: A mask or hand-written skills help it move.
          type: boolean
        size:
          anyOf:
          - type: integer
          - type: 'null'
          description: The board that it was trained on.
        network:
          type: string
        algorithm:
          description: That last trained it, such as PPO.
          type: string
        stage_id:
          anyOf:
          - type: integer
          - type: 'null'
        phase:
          anyOf:
          - type: string
          - type: 'null'
        checkpoint_id:
          anyOf:
          - type: string
          - type: 'null'
        episode:
          anyOf:
          - type: integer
          - type: 'null'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          description: In its own eval, as `games` and `wins` are.
        games:
          anyOf:
          - type: integer
          - type: 'null'
        wins:
          anyOf:
          - type: integer
          - type: 'null'
        games_cut:
          description: By the step cap, with the snake still alive.
          type: integer
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        recipe:
          anyOf:
          - type: string
          - type: 'null'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
        source:
          description: The policy that was pinned.
          type: string
        created_at_ms:
          type: integer
        available:
          description: Its weights are there, and not cut short.
          type: boolean
      required:
      - name
      - form
      - size
      - network
      - stage_id
      - phase
      - checkpoint_id
      - episode
      - coverage
      - games
      - wins
      - run_id
      - recipe
      - seed
      - source
      - created_at_ms
      - available
      type: object
    Place:
      properties:
        policy:
          type: integer
        rank:
          description: Below each policy that is clearly better, and above no earlier
            row.
          type: integer
        tied_with:
          description: Those that it cannot be told from.
          items:
            type: integer
          type: array
      required:
      - policy
      - rank
      - tied_with
      type: object
    PlugInFacts:
      properties:
        kind:
          type: string
        name:
          type: string
        file:
          type: string
        line:
          type: integer
        sha256:
          description: Of its source.
          type: string
      required:
      - kind
      - name
      - file
      - line
      - sha256
      type: object
    Policy:
      properties:
        name:
          type: string
        form:
          description: Only a checkpoint can be trained further.
          enum:
          - checkpoint
          - onnx
          - sb3
          - python
          - program
          - built_in
          type: string
        assisted:
          description: A mask or hand-written skills help it move.
          type: boolean
        size:
          anyOf:
          - type: integer
          - type: 'null'
          description: The board that it was trained on.
        network:
          anyOf:
          - type: string
          - type: 'null'
        algorithm:
          description: That last trained it, such as PPO.
          type: string
        stage_id:
          anyOf:
          - type: integer
          - type: 'null'
        phase:
          anyOf:
          - type: string
          - type: 'null'
        checkpoint_id:
          anyOf:
          - type: string
          - type: 'null'
        episode:
          anyOf:
          - type: integer
          - type: 'null'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          description: In its own eval, as `games` and `wins` are.
        games:
          anyOf:
          - type: integer
          - type: 'null'
        wins:
          anyOf:
          - type: integer
          - type: 'null'
        games_cut:
          description: By the step cap, with the snake still alive.
          type: integer
        run_id:
          anyOf:
          - type: string
          - type: 'null'
        recipe:
          anyOf:
          - type: string
          - type: 'null'
        seed:
          anyOf:
          - type: integer
          - type: 'null'
        kind:
          enum:
          - pretrained
          - pin
          - checkpoint
          - evolved
          - teacher
          - bot
          - outside
          type: string
        experiment:
          description: A trial's experiment, variant and seed.
          type: string
      required:
      - name
      - form
      - size
      - network
      - stage_id
      - phase
      - checkpoint_id
      - episode
      - coverage
      - games
      - wins
      - run_id
      - recipe
      - seed
      - kind
      type: object
    PolicyGame:
      properties:
        id:
          type: string
        job:
          $ref: '#/components/schemas/JobState'
        rollout:
          anyOf:
          - $ref: '#/components/schemas/Rollout'
          - type: 'null'
          description: With a trace, and no steps. Null until it is played.
      required:
      - id
      - job
      - rollout
      type: object
    PolicyScore:
      properties:
        size:
          type: integer
        games:
          type: integer
        wins:
          type: integer
        win_rate:
          type: number
        win_rate_interval:
          description: Wilson's, at 95%.
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        mean_steps_to_win:
          anyOf:
          - type: number
          - type: 'null'
        steps_to_win_interval:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: Student's t, at 95%.
        mean_coverage:
          type: number
        end_reasons:
          additionalProperties:
            type: integer
          type: object
        assisted:
          description: A mask or hand-written skills helped it move.
          type: boolean
        faults:
          additionalProperties:
            type: string
          description: For each cause of a forfeit, its first case.
          type: object
        starts:
          $ref: '#/components/schemas/StartsLabel'
          description: Left out for the usual start.
        policy:
          type: string
      required:
      - size
      - games
      - wins
      - win_rate
      - win_rate_interval
      - mean_steps_to_win
      - steps_to_win_interval
      - mean_coverage
      - end_reasons
      - policy
      type: object
    Pretrained:
      properties:
        id:
          description: Such as `10`, `any` or `vision-10`.
          type: string
        name:
          type: string
        recipe:
          type: string
        size:
          type: integer
        network:
          type: string
        command:
          description: The one that trained it.
          type: string
        seed:
          type: integer
        settings:
          additionalProperties:
            additionalProperties: true
            type: object
          type: object
        score:
          $ref: '#/components/schemas/Score'
      required:
      - id
      - name
      - recipe
      - size
      - network
      - command
      - seed
      - settings
      - score
      type: object
    PreviousStage:
      properties:
        stage_id:
          type: integer
        bc_status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        ppo_status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        completed:
          type: boolean
        recipe:
          anyOf:
          - type: string
          - type: 'null'
          description: The recipe of its second phase.
        network:
          anyOf:
          - type: string
          - type: 'null'
          description: The network that inheriting would take.
        fitting_recipes:
          description: Those that can inherit that phase's weights.
          items:
            type: string
          type: array
      required:
      - stage_id
      - bc_status
      - ppo_status
      - completed
      - recipe
      - network
      - fitting_recipes
      type: object
    Probe:
      properties:
        status:
          enum:
          - idle
          - queued
          - running
          - stopping
          - stopped
          - failed
          - crashed
          type: string
        pid:
          anyOf:
          - type: integer
          - type: 'null'
          description: The process of the last run.
        heartbeat_at_ms:
          anyOf:
          - type: integer
          - type: 'null'
        activity:
          anyOf:
          - enum:
            - starting
            - collecting
            - training
            - warming_up
            - evaluating
            - stopping
            type: string
          - type: 'null'
        done:
          type: integer
        total:
          type: integer
        round_seconds:
          anyOf:
          - type: number
          - type: 'null'
          description: The last whole round's time.
        device:
          anyOf:
          - type: string
          - type: 'null'
        recipe:
          anyOf:
          - type: string
          - type: 'null'
        estimate:
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
        to_budget:
          description: The run pauses when its budget is spent.
          type: boolean
        completing:
          description: It only scores the newest weights, then completes.
          type: boolean
        ended_by:
          anyOf:
          - enum:
            - budget
            - target
            - outgrown
            - minutes
            - stop
            type: string
          - type: 'null'
          description: Why the last run paused.
        lost_episodes:
          description: Those after the last save, which a failure lost.
          type: integer
        phase:
          anyOf:
          - enum:
            - bc
            - ppo
            type: string
          - type: 'null'
        alive:
          description: A process is training it, or a worker is about to.
          type: boolean
        effective_training:
          description: A phase is `running`, and its run is alive.
          type: boolean
        stale_running:
          description: A phase is `running`, but its run has died.
          type: boolean
        last_error:
          anyOf:
          - type: string
          - type: 'null'
          description: Why the last run ended badly.
        progress:
          anyOf:
          - $ref: '#/components/schemas/Progress'
          - type: 'null'
          description: How far the activity has got.
      required:
      - status
      - pid
      - heartbeat_at_ms
      - activity
      - done
      - total
      - round_seconds
      - device
      - recipe
      - estimate
      - to_budget
      - completing
      - ended_by
      - lost_episodes
      - phase
      - alive
      - effective_training
      - stale_running
      - last_error
      - progress
      type: object
    Progress:
      properties:
        done:
          type: integer
        total:
          type: integer
      required:
      - done
      - total
      type: object
    Question:
      description: The sentences are English. The topic, the context and the move
        hold all that they say.
      properties:
        id:
          type: string
        episode:
          type: integer
        type:
          enum:
          - reflection
          - verification
          - exploration
          type: string
        topic:
          anyOf:
          - type: string
          - type: 'null'
          description: what_if, hard_positions, held_out or why_lost.
        question:
          type: string
        context:
          additionalProperties: true
          type: object
        expected_answer:
          type: string
        answer:
          type: string
        as_expected:
          type: boolean
        move:
          anyOf:
          - $ref: '#/components/schemas/QuestionMove'
          - type: 'null'
          description: The one that it is about, if any.
      required:
      - id
      - episode
      - type
      - topic
      - question
      - context
      - expected_answer
      - answer
      - as_expected
      - move
      type: object
    QuestionMove:
      properties:
        step:
          description: From 0.
          type: integer
        action:
          description: left, straight or right; or `action N`.
          type: string
        alternative:
          type: string
        cause:
          description: As in an attribution, or unsafe, slower or sound.
          type: string
        sample_size:
          type: integer
        features:
          additionalProperties:
            type: number
          type: object
      required:
      - step
      - action
      - alternative
      - cause
      - sample_size
      - features
      type: object
    Recipe:
      properties:
        name:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
        network:
          type: string
        teacher:
          type: string
        settings:
          additionalProperties:
            additionalProperties: true
            type: object
          description: By section, with this server's overrides applied.
          type: object
      required:
      - name
      - network
      - teacher
      - settings
      type: object
    Recipes:
      properties:
        default:
          type: string
          description: That of a start with no recipe or parent.
          enum:
          - standard
          - vision
          - fast
          - scratch
        suggested:
          description: The same as `default`.
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
        recipes:
          items:
            $ref: '#/components/schemas/Recipe'
          type: array
      required:
      - default
      - suggested
      - recipes
      type: object
    Repeat:
      description: The run that another repeats.
      properties:
        run_id:
          type: string
        device:
          anyOf:
          - type: string
          - type: 'null'
        threads:
          anyOf:
          - type: integer
          - type: 'null'
        unbroken:
          anyOf:
          - $ref: '#/components/schemas/Milestone'
          - type: 'null'
        matched:
          anyOf:
          - type: boolean
          - type: 'null'
          description: Whether the weights came out the same there.
      required:
      - run_id
      - device
      - threads
      - unbroken
      - matched
      type: object
    Reset:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        phase:
          enum:
          - bc
          - ppo
          - none
          type: string
          x-spec-enum-id: da19de6bfbac0a6b
          description: Refuse unless this is the current phase.
        run_id:
          type: string
          description: Refuse unless this is the current phase's.
    RewardAmounts:
      properties:
        hunger_budget:
          type: number
        hunger_grace_steps:
          type: integer
        terminal_incomplete_beta:
          type: number
        completion_bonus:
          type: number
        distance_shaping:
          type: number
        food_reward:
          type: number
        death_reward:
          type: number
      required:
      - hunger_budget
      - hunger_grace_steps
      - terminal_incomplete_beta
      - completion_bonus
      - distance_shaping
      type: object
    Rollout:
      description: A game as we write it.
      properties:
        meta:
          $ref: '#/components/schemas/RolloutMeta'
        summary:
          $ref: '#/components/schemas/RolloutSummary'
        steps:
          items:
            $ref: '#/components/schemas/Step'
          type: array
        trace:
          $ref: '#/components/schemas/Trace'
      required:
      - meta
      - summary
      - steps
      type: object
    RolloutAddress:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        created_at_ms:
          type: integer
          description: 'Refuse unless this is the game''s: another may have taken
            its id since.'
        trial:
          type: string
          description: 'Such as `experiments/3/v1-s0`: its phases, not a stage''s.'
          maxLength: 80
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
          x-spec-enum-id: 44a1caee2cff2c30
        source:
          enum:
          - eval
          - manual
          type: string
          x-spec-enum-id: 90cb16a67f157aee
      required:
      - phase
      - source
      - stage_id
    RolloutItem:
      properties:
        rollout_id:
          type: string
        trial:
          anyOf:
          - type: string
          - type: 'null'
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        source:
          enum:
          - eval
          - manual
          type: string
        checkpoint_id:
          type: string
        episode:
          type: integer
        coverage:
          type: number
        steps:
          type: integer
        length_max:
          type: integer
        reward_total:
          type: number
        end_reason:
          enum:
          - win
          - wall
          - body
          - starved
          - step_cap
          - raised
          - bad_move
          - printed
          - too_slow
          - unfinished
          type: string
        created_at_ms:
          type: integer
        is_best:
          type: boolean
      required:
      - rollout_id
      - trial
      - stage_id
      - phase
      - source
      - checkpoint_id
      - episode
      - coverage
      - steps
      - length_max
      - reward_total
      - created_at_ms
      - is_best
      type: object
    RolloutMeta:
      properties:
        coord:
          type: string
        coord_origin:
          type: string
        row_dir:
          type: string
        col_dir:
          type: string
        action_space:
          type: string
        step_state:
          type: string
        schema_version:
          type: integer
        stage_id:
          type: integer
        size:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        kind:
          type: string
        rollout_id:
          type: string
        eval_id:
          type: string
        collect_id:
          type: string
        policy:
          type: string
        starts:
          description: Their name, unless it had the usual start.
          type: string
        episode:
          type: integer
        seed:
          type: integer
        created_at_ms:
          type: integer
        max_steps:
          type: integer
        starving:
          type: boolean
        rewards:
          $ref: '#/components/schemas/RewardAmounts'
        dir_order:
          items:
            type: string
          type: array
        action_map:
          items:
            type: string
          type: array
      required:
      - coord
      - action_space
      - step_state
      - schema_version
      - stage_id
      - size
      - phase
      - kind
      - rollout_id
      - seed
      - created_at_ms
      - max_steps
      - action_map
      type: object
    RolloutReply:
      properties:
        ok:
          type: boolean
        rollout:
          description: A game as we write it.
          properties:
            meta:
              $ref: '#/components/schemas/RolloutMeta'
            summary:
              $ref: '#/components/schemas/RolloutSummary'
            steps:
              items:
                $ref: '#/components/schemas/Step'
              type: array
            trace:
              $ref: '#/components/schemas/Trace'
          required:
          - meta
          - summary
          - steps
          title: Rollout
          type: object
        offset:
          description: The first step of the window.
          type: integer
        next_offset:
          anyOf:
          - type: integer
          - type: 'null'
          description: Null when the game ends in this window.
      required:
      - ok
      - rollout
      - offset
      - next_offset
      type: object
    RolloutSummary:
      properties:
        coverage:
          type: number
        length_max:
          type: integer
        steps:
          description: The whole game's, whatever the window.
          type: integer
        reward_total:
          type: number
        coverage_max:
          type: number
        snake_length_max:
          type: integer
        end_reason:
          enum:
          - win
          - wall
          - body
          - starved
          - step_cap
          - raised
          - bad_move
          - printed
          - too_slow
          - unfinished
          type: string
        terminated:
          type: boolean
        truncated:
          type: boolean
        created_at_ms:
          type: integer
      required:
      - coverage
      - length_max
      - steps
      - reward_total
      - coverage_max
      type: object
    Run:
      properties:
        run_id:
          type: string
        recipe:
          type: string
        seed:
          type: integer
        network:
          type: string
        device:
          anyOf:
          - type: string
          - type: 'null'
        algorithm:
          type: string
        teacher_help:
          description: Empty if none did.
          items:
            enum:
            - bc
            - demonstrations
            - masking
            - shaping
            - privileged_critic
            - safety
            - imitation
            - hard_positions
            - lookahead
            - starts
            - plug_in
            - skills
            - inherited
            - unknown
            type: string
          type: array
        changed_plug_ins:
          description: Since it began, or since the run or trials that it is to match.
          items:
            type: string
          type: array
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        plug_ins:
          description: '`plugins.json` has their source.'
          items:
            $ref: '#/components/schemas/PlugInFacts'
          type: array
        threads:
          anyOf:
          - type: integer
          - type: 'null'
          description: Torch's, when the phase started.
        created_at_ms:
          type: integer
        versions:
          additionalProperties:
            type: string
          type: object
        settings:
          items:
            $ref: '#/components/schemas/RunSetting'
          type: array
        ancestry:
          description: The parent first.
          items:
            $ref: '#/components/schemas/Ancestor'
          type: array
        rounds:
          anyOf:
          - type: integer
          - type: 'null'
          description: Whole rounds so far.
        unbroken_rounds:
          anyOf:
          - type: integer
          - type: 'null'
          description: Those before its first stop or resume.
        unbroken_episode:
          anyOf:
          - type: integer
          - type: 'null'
          description: Their last. A repeat has the same weights up to there.
        has_parent_file:
          description: '`parent.pt` can be downloaded.'
          type: boolean
        repeat_command:
          description: Repeats the phase in a fresh data folder.
          type: string
        repeat_of:
          anyOf:
          - $ref: '#/components/schemas/Repeat'
          - type: 'null'
          description: Set if this run is itself a repeat.
      required:
      - run_id
      - recipe
      - seed
      - network
      - device
      - algorithm
      - teacher_help
      - changed_plug_ins
      - stage_id
      - phase
      - plug_ins
      - threads
      - created_at_ms
      - versions
      - settings
      - ancestry
      - rounds
      - unbroken_rounds
      - unbroken_episode
      - has_parent_file
      - repeat_command
      - repeat_of
      type: object
    RunSetting:
      properties:
        key:
          type: string
        value:
          type: string
        default:
          type: string
          description: The recipe's value for this board, today.
        meaning:
          type: string
      required:
      - key
      - value
      - default
      - meaning
      type: object
    Score:
      description: What `evaluate` prints. With no win, there are no steps to win.
      properties:
        size:
          type: integer
        games:
          type: integer
        wins:
          type: integer
        win_rate:
          type: number
        win_rate_interval:
          description: Wilson's, at 95%.
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        mean_steps_to_win:
          anyOf:
          - type: number
          - type: 'null'
        steps_to_win_interval:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: Student's t, at 95%.
        mean_coverage:
          type: number
        end_reasons:
          additionalProperties:
            type: integer
          type: object
        assisted:
          description: A mask or hand-written skills helped it move.
          type: boolean
        faults:
          additionalProperties:
            type: string
          description: For each cause of a forfeit, its first case.
          type: object
        starts:
          $ref: '#/components/schemas/StartsLabel'
          description: Left out for the usual start.
      required:
      - size
      - games
      - wins
      - win_rate
      - win_rate_interval
      - mean_steps_to_win
      - steps_to_win_interval
      - mean_coverage
      - end_reasons
      type: object
    Search:
      properties:
        over:
          additionalProperties:
            type: string
          description: Each setting's range or choices.
          type: object
        trials:
          type: integer
        confirm_seeds:
          type: integer
      required:
      - over
      - trials
      - confirm_seeds
      type: object
    SeedCurve:
      properties:
        seed:
          type: integer
        x:
          items:
            type: number
          type: array
        values:
          items:
            type: number
          type: array
      required:
      - seed
      - x
      - values
      type: object
    SeedPair:
      properties:
        first:
          type: integer
        second:
          type: integer
        seeds:
          description: Those on which both were scored.
          type: integer
        win_rate:
          $ref: '#/components/schemas/Difference'
        mean_coverage:
          $ref: '#/components/schemas/Difference'
        steps_to_win:
          anyOf:
          - $ref: '#/components/schemas/Difference'
          - type: 'null'
        verdict:
          $ref: '#/components/schemas/Finding'
      required:
      - first
      - second
      - seeds
      - win_rate
      - mean_coverage
      - steps_to_win
      - verdict
      type: object
    Series:
      properties:
        name:
          type: string
        group:
          enum:
          - eval
          - training
          type: string
        count:
          description: Its points before thinning.
          type: integer
        episodes:
          items:
            type: integer
          type: array
        values:
          items:
            type: number
          type: array
      required:
      - name
      - group
      - count
      - episodes
      - values
      type: object
    SettingFacts:
      properties:
        key:
          type: string
        meaning:
          description: In English. A plug-in's may be empty.
          type: string
        default:
          anyOf:
          - type: boolean
          - type: integer
          - type: number
          - type: string
          description: Where no recipe has a value, as for a plug-in's.
        kind:
          enum:
          - boolean
          - integer
          - number
          - text
          - word
          type: string
        words:
          description: What it takes besides a value of its kind, such as `auto`.
          items:
            type: string
          type: array
        at_least:
          anyOf:
          - type: number
          - type: 'null'
        above:
          anyOf:
          - type: number
          - type: 'null'
        at_most:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - key
      - meaning
      - default
      - kind
      - words
      - at_least
      - above
      - at_most
      type: object
    Stage:
      properties:
        bc_status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        ppo_status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        current_phase:
          anyOf:
          - enum:
            - bc
            - ppo
            type: string
          - type: 'null'
        bc_episode:
          type: integer
        ppo_episode:
          type: integer
        last_eval_coverage:
          anyOf:
          - type: number
          - type: 'null'
        updated_at_ms:
          type: integer
        last_status_change_at_ms:
          type: integer
        bc_skipped:
          description: It began with its second phase. BC is `completed`.
          type: boolean
        stage_id:
          type: integer
        size:
          type: integer
        algorithm:
          description: The second phase's name as it is shown.
          type: string
        last_eval:
          anyOf:
          - $ref: '#/components/schemas/LastEval'
          - type: 'null'
        last_activity_at_ms:
          description: The newest eval or change of status.
          type: integer
        probe:
          $ref: '#/components/schemas/Probe'
        error:
          $ref: '#/components/schemas/Error'
          description: 'In the list only: the stage cannot be read.'
      required:
      - bc_status
      - ppo_status
      - current_phase
      - bc_episode
      - ppo_episode
      - last_eval_coverage
      - updated_at_ms
      - last_status_change_at_ms
      - bc_skipped
      - stage_id
      - size
      - algorithm
      - last_eval
      - last_activity_at_ms
      - probe
      type: object
    StageDetail:
      properties:
        bc_status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        ppo_status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
        current_phase:
          anyOf:
          - enum:
            - bc
            - ppo
            type: string
          - type: 'null'
        bc_episode:
          type: integer
        ppo_episode:
          type: integer
        last_eval_coverage:
          anyOf:
          - type: number
          - type: 'null'
        updated_at_ms:
          type: integer
        last_status_change_at_ms:
          type: integer
        bc_skipped:
          description: It began with its second phase. BC is `completed`.
          type: boolean
        stage_id:
          type: integer
        size:
          type: integer
        algorithm:
          description: The second phase's name as it is shown.
          type: string
        last_eval:
          anyOf:
          - $ref: '#/components/schemas/LastEval'
          - type: 'null'
        last_activity_at_ms:
          description: The newest eval or change of status.
          type: integer
        probe:
          $ref: '#/components/schemas/Probe'
        error:
          $ref: '#/components/schemas/Error'
          description: 'In the list only: the stage cannot be read.'
        has_bc_best_checkpoint:
          type: boolean
        has_ppo_best_checkpoint:
          type: boolean
        prev_stage:
          anyOf:
          - $ref: '#/components/schemas/PreviousStage'
          - type: 'null'
          description: The nearest smaller stage.
        phases:
          $ref: '#/components/schemas/Phases'
        eval_rollouts:
          items:
            $ref: '#/components/schemas/RolloutItem'
          type: array
        metrics:
          $ref: '#/components/schemas/Metrics'
          description: The newest 200 episodes of each phase, oldest first.
        evals:
          $ref: '#/components/schemas/Evals'
          description: Each phase's, from episode 0, thinned evenly to at most 200.
        actions:
          $ref: '#/components/schemas/Actions'
      required:
      - bc_status
      - ppo_status
      - current_phase
      - bc_episode
      - ppo_episode
      - last_eval_coverage
      - updated_at_ms
      - last_status_change_at_ms
      - bc_skipped
      - stage_id
      - size
      - algorithm
      - last_eval
      - last_activity_at_ms
      - probe
      - has_bc_best_checkpoint
      - has_ppo_best_checkpoint
      - prev_stage
      - phases
      - eval_rollouts
      - metrics
      - evals
      - actions
      type: object
    Start:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        inherit:
          type: string
          description: 'For a stage''s first phase: the previous stage''s `best` or
            `latest`, `none`, or a policy.'
        recipe:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
        seed:
          type: integer
          maximum: 4294967295
          minimum: 0
          format: int64
        to_budget:
          type: boolean
          description: Pause when the recipe's budget is spent.
        target_coverage:
          type: number
          format: double
          maximum: 1
          minimum: 0
          description: Pause at the first eval that reaches it.
        settings:
          type: object
          additionalProperties: {}
          description: 'Overrides, such as `{"ppo.lr": 0.0003}`.'
    StartsLabel:
      description: 'How a result names its starts: by a length, or by the rest.'
      properties:
        length:
          description: Of a snake that each game's seed places.
          type: integer
        file:
          type: string
        positions:
          type: integer
        digest:
          description: Equal for equal positions, however they are saved.
          type: string
      type: object
    Stats:
      properties:
        starts:
          $ref: '#/components/schemas/SuccessRate'
        eval_rollouts:
          $ref: '#/components/schemas/SuccessRate'
        manual_rollouts:
          $ref: '#/components/schemas/SuccessRate'
        coverage:
          $ref: '#/components/schemas/CoverageByPhase'
        checkpoints:
          type: integer
        rollout_plays:
          type: integer
      required:
      - starts
      - eval_rollouts
      - manual_rollouts
      - coverage
      - checkpoints
      - rollout_plays
      type: object
    Step:
      properties:
        t:
          type: integer
        snake:
          description: Before the action, head first.
          items:
            items:
              type: integer
            maxItems: 2
            minItems: 2
            type: array
          type: array
        food:
          items:
            type: integer
          maxItems: 2
          minItems: 2
          type: array
        dir:
          enum:
          - U
          - R
          - D
          - L
          type: string
        action:
          enum:
          - L
          - S
          - R
          - B
          type: string
        done:
          type: boolean
        reward:
          type: number
        info:
          additionalProperties: true
          type: object
        snake_next:
          items:
            items:
              type: integer
            maxItems: 2
            minItems: 2
            type: array
          type: array
        food_next:
          items:
            type: integer
          maxItems: 2
          minItems: 2
          type: array
        dir_next:
          enum:
          - U
          - R
          - D
          - L
          type: string
        probabilities:
          items:
            type: number
          type: array
      required:
      - t
      - snake
      - food
      - dir
      - action
      - done
      type: object
    Stop:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        skip_eval:
          type: boolean
          description: Pause once the weights are saved. Resume or complete scores
            them.
    SuccessRate:
      properties:
        attempts:
          type: integer
        succeeded:
          type: integer
        success_rate:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - attempts
      - succeeded
      - success_rate
      type: object
    Switch:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        recipe:
          enum:
          - standard
          - vision
          - fast
          - scratch
          type: string
          x-spec-enum-id: 846d7d12de6f33b2
        run_id:
          type: string
          description: The current phase's. Any other is refused.
      required:
      - recipe
      - run_id
    SwitchPlan:
      properties:
        parent:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
          description: What the stage would start from. Null for new weights.
      required:
      - parent
      type: object
    Trace:
      properties:
        version:
          type: integer
        start:
          $ref: '#/components/schemas/TraceStart'
        actions:
          description: 'L, S or R for each step, or a last B: back into the neck.'
          type: string
        foods:
          description: Every food in order, from the one there at the start.
          items:
            items:
              type: integer
            maxItems: 2
            minItems: 2
            type: array
          type: array
        probabilities:
          description: 'Base64 of three bytes a step: 255 times the probability of
            L, S and R.'
          type: string
      required:
      - version
      - start
      - actions
      - foods
      type: object
    TraceStart:
      properties:
        snake:
          items:
            items:
              type: integer
            maxItems: 2
            minItems: 2
            type: array
          type: array
        dir:
          enum:
          - U
          - R
          - D
          - L
          type: string
      required:
      - snake
      - dir
      type: object
    TrialPhaseReport:
      properties:
        trial:
          description: The trial in whose folder it lies. Another's, if it is shared.
          type: string
        stage_id:
          type: integer
        phase:
          enum:
          - bc
          - ppo
          type: string
        algorithm:
          anyOf:
          - type: string
          - type: 'null'
          description: The phase's name as it is shown. Null until it has begun.
        status:
          enum:
          - not_started
          - running
          - paused
          - completed
          type: string
      required:
      - trial
      - stage_id
      - phase
      - algorithm
      - status
      type: object
    TrialReport:
      properties:
        trial:
          type: string
        seed:
          type: integer
        status:
          enum:
          - pending
          - running
          - paused
          - completed
          - failed
          - pruned
          type: string
        error:
          anyOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
        seconds:
          description: Of training and its evals, shared phases included.
          type: number
        policy:
          anyOf:
          - type: string
          - type: 'null'
          description: The best checkpoint of its last phase.
        score:
          anyOf:
          - $ref: '#/components/schemas/Score'
          - type: 'null'
        held_out_agreement:
          anyOf:
          - type: number
          - type: 'null'
          description: If the best is a clone.
        best_episode:
          anyOf:
          - type: integer
          - type: 'null'
        best_is_start:
          description: Its last phase never beat its starting weights.
          type: boolean
        last_policy:
          anyOf:
          - type: string
          - type: 'null'
        last_score:
          anyOf:
          - $ref: '#/components/schemas/Score'
          - type: 'null'
        last_episode:
          anyOf:
          - type: integer
          - type: 'null'
        collapsed:
          description: Its last checkpoint is clearly worse than its best.
          type: boolean
        plug_in_changed:
          description: A plug-in's source was not that of the earlier training.
          type: boolean
        phases:
          items:
            $ref: '#/components/schemas/TrialPhaseReport'
          type: array
      required:
      - trial
      - seed
      - status
      - error
      - seconds
      - policy
      - score
      - held_out_agreement
      - best_episode
      - best_is_start
      - last_policy
      - last_score
      - last_episode
      - collapsed
      - plug_in_changed
      - phases
      type: object
    Trim:
      type: object
      description: What a request may give, in its query or its body. With no fields,
        it is a bare POST button.
      properties:
        start:
          type: integer
          minimum: 0
          default: 0
          description: The first step to keep, from 0.
        stop:
          type: integer
          minimum: 1
          description: The first step after those.
    VariantCurve:
      properties:
        variant:
          type: integer
        label:
          type: string
        seeds:
          items:
            $ref: '#/components/schemas/SeedCurve'
          type: array
        x:
          description: As far as the seeds that make the mean all reach.
          items:
            type: number
          type: array
        mean:
          items:
            type: number
          type: array
        low:
          description: The lowest seed.
          items:
            type: number
          type: array
        high:
          items:
            type: number
          type: array
      required:
      - variant
      - label
      - seeds
      - x
      - mean
      - low
      - high
      type: object
    VariantReport:
      description: Its own figures are those of the trials' best checkpoints.
      properties:
        win_rate:
          $ref: '#/components/schemas/Mean'
        mean_coverage:
          $ref: '#/components/schemas/Mean'
        steps_to_win:
          $ref: '#/components/schemas/Mean'
          description: Over the seeds that won a game.
        number:
          type: integer
        label:
          type: string
        role:
          enum:
          - variant
          - search
          - confirmation
          - earlier_confirmation
          type: string
        settings:
          additionalProperties:
            anyOf:
            - type: boolean
            - type: integer
            - type: number
            - type: string
          type: object
        recipe:
          type: string
        games_seed:
          description: The `--seed` with which `evaluate` plays the same games.
          type: integer
        last:
          $ref: '#/components/schemas/Means'
          description: Of the last checkpoints.
        best_is_start:
          description: Counts trials, as the next three do.
          type: integer
        collapsed:
          type: integer
        failed:
          type: integer
        plug_in_changed:
          type: integer
        teacher_help:
          anyOf:
          - items:
              enum:
              - bc
              - demonstrations
              - masking
              - shaping
              - privileged_critic
              - safety
              - imitation
              - hard_positions
              - lookahead
              - starts
              - plug_in
              - skills
              - inherited
              - unknown
              type: string
            type: array
          - type: 'null'
          description: Empty if none did. Null until a trial has begun.
        trials:
          items:
            $ref: '#/components/schemas/TrialReport'
          type: array
      required:
      - win_rate
      - mean_coverage
      - steps_to_win
      - number
      - label
      - role
      - settings
      - recipe
      - games_seed
      - last
      - best_is_start
      - collapsed
      - failed
      - plug_in_changed
      - teacher_help
      - trials
      type: object
    Verdict:
      properties:
        key:
          enum:
          - more_wins
          - fewer_steps
          - more_coverage
          - only_fewer_steps
          - only_more_coverage
          - no_difference
          - best_of_all
          - no_single_best
          - too_few_games
          type: string
        text:
          description: In English.
          type: string
        better:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - key
      - text
      - better
      type: object
