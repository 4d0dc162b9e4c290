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
        `phase` and `type`.
      parameters:
      - in: query
        name: phase
        schema:
          enum:
          - bc
          - ppo
          type: string
          minLength: 1
      - in: query
        name: stage_id
        schema:
          type: integer
      - in: query
        name: type
        schema:
          enum:
          - best
          - latest
          type: string
          minLength: 1
      tags:
      - checkpoints
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Checkpoint'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/checkpoints/{checkpoint_id}/rollouts:
    post:
      operationId: generate_rollouts
      description: Queue a job that plays ten games with this checkpoint. They replace
        its earlier manual rollouts.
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
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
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
  /api/comparisons:
    get:
      operationId: list_comparisons
      description: The comparisons, newest first. A POST queues a new one on the job
        worker.
      tags:
      - comparisons
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/ComparisonItem'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
    post:
      operationId: start_comparison
      description: The comparisons, newest first. A POST queues a new one on the job
        worker.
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
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/ComparisonItem'
          description: ''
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
  /api/evolve:
    get:
      operationId: list_evolve_runs
      description: The runs of the RL Loop, newest first. A POST starts one on the
        training worker.
      tags:
      - evolve
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/LoopRun'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
    post:
      operationId: start_evolve_run
      description: The runs of the RL Loop, newest first. A POST starts one on the
        training worker.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/evolve/{run}/resume:
    post:
      operationId: resume_evolve_run
      description: Go on from the run's last save.
      parameters:
      - in: path
        name: run
        schema:
          type: integer
        required: true
      tags:
      - evolve
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LoopDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExplanationJob'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/export/gif:
    get:
      operationId: download_gif
      description: A game as an animated GIF. A long game is thinned.
      parameters:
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
          default: light
          minLength: 1
      tags:
      - export
      responses:
        '200':
          content:
            image/gif:
              schema:
                type: string
                format: binary
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/export/steps:
    get:
      operationId: download_steps
      description: A game's rollout file with every step spelled out, streamed.
      parameters:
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rollout'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/health:
    get:
      operationId: get_health
      description: Answers while the web server lives. The training worker asks after
        each round.
      tags:
      - health
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/pins:
    get:
      operationId: list_pins
      description: The pins, newest first. A POST keeps a copy of a policy under a
        name.
      tags:
      - pins
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Pin'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
    post:
      operationId: add_pin
      description: The pins, newest first. A POST keeps a copy of a policy under a
        name.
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
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pin'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Pin'
          description: ''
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
  /api/policies:
    get:
      operationId: list_policies
      description: Every policy that can be compared. All but the teachers can be
        pinned and inherited from.
      tags:
      - policies
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Policy'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/pretrained:
    get:
      operationId: list_pretrained
      description: The policies that come with Snake Lab, by recipe, smallest board
        first.
      tags:
      - pretrained
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Pretrained'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/recipes:
    get:
      operationId: list_recipes
      description: The recipes that a phase can start with.
      tags:
      - recipes
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recipes'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/rollouts:
    get:
      operationId: list_rollouts
      description: Rollouts, filtered by `stage_id`, `phase`, `source` and `checkpoint_id`.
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
          minLength: 1
      - in: query
        name: source
        schema:
          enum:
          - eval
          - manual
          type: string
          minLength: 1
      - in: query
        name: stage_id
        schema:
          type: integer
      tags:
      - rollouts
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/RolloutItem'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/rollouts/{rollout_id}:
    get:
      operationId: get_rollout
      description: One game. It needs `stage_id`, `phase` and `source`; `offset` and
        `limit` choose the steps.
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
      - in: query
        name: phase
        schema:
          enum:
          - bc
          - ppo
          type: string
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
          minLength: 1
        required: true
      - in: query
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - rollouts
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RolloutReply'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExplanationJob'
          description: ''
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
  /api/stages:
    get:
      operationId: list_stages
      description: Every stage, smallest first. POST adds a board size.
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Stage'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
    post:
      operationId: add_stage
      description: Every stage, smallest first. POST adds a board size.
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
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/stages/{stage_id}/{phase}/complete:
    get:
      operationId: complete_phase_by_get
      description: Complete this phase, which must be paused.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
    post:
      operationId: complete_phase
      description: Complete this phase, which must be paused.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/History'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
      tags:
      - stages
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
                format: binary
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Log'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
      tags:
      - stages
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/stages/{stage_id}/{phase}/resume:
    get:
      operationId: resume_phase_by_get
      description: Resume this phase, which must be the current one.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
    post:
      operationId: resume_phase
      description: Resume this phase, which must be the current one.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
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
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
  /api/stages/{stage_id}/{phase}/start:
    get:
      operationId: start_phase_by_get
      description: Start the phase on the training worker.
      parameters:
      - in: query
        name: inherit
        schema:
          type: string
          minLength: 1
        description: 'BC only: `best` or `latest` of the previous stage''s PPO, `none`,
          or a policy''s name.'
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
          type: string
          minLength: 1
      - in: query
        name: seed
        schema:
          type: integer
          maximum: 4294967295
          minimum: 0
          format: int64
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
    post:
      operationId: start_phase
      description: Start the phase on the training worker.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
  /api/stages/{stage_id}/{phase}/stop:
    get:
      operationId: stop_phase_by_get
      description: Stop this phase. It turns `paused` once its weights and their eval
        are on disk.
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
        description: Pause once the weights are saved. A resume evaluates them.
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
    post:
      operationId: stop_phase
      description: Stop this phase. It turns `paused` once its weights and their eval
        are on disk.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
  /api/stages/{stage_id}/complete:
    post:
      operationId: complete_stage
      description: Mark the paused phase as completed.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Stage'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
  /api/stages/{stage_id}/resume:
    post:
      operationId: resume_stage
      description: Go on from the paused phase's newest readable checkpoint.
      parameters:
      - in: path
        name: stage_id
        schema:
          type: integer
        required: true
      tags:
      - stages
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
  /api/stages/{stage_id}/switch:
    post:
      operationId: switch_recipe
      description: Stop the run, pin each phase's best, clear the stage, and start
        its BC under another recipe.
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
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StageDetail'
          description: ''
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
  /api/stats:
    get:
      operationId: get_stats
      description: Success rates, coverages and counts, from the event log.
      tags:
      - stats
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stats'
          description: ''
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
        '500':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErrorReply'
          description: '5001: the disk, the broker or the server failed.'
components:
  schemas:
    ActionState:
      type: object
      properties:
        allowed:
          type: boolean
        reason:
          type: string
          description: The error's key, when not allowed.
        message:
          type: string
      required:
      - allowed
    Actions:
      type: object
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
      - complete
      - reopen
      - reset
      - resume
      - start_bc
      - start_ppo
      - stop
    Activity:
      enum:
      - starting
      - collecting
      - training
      - warming_up
      - evaluating
      - stopping
      type: string
    Ancestor:
      type: object
      properties:
        name:
          type: string
          description: The checkpoint's POLICY name when it was inherited.
        stage_id:
          type:
          - integer
          - 'null'
        phase:
          oneOf:
          - $ref: '#/components/schemas/Phase'
          - $ref: '#/components/schemas/Null'
        checkpoint_id:
          type:
          - string
          - 'null'
        run_id:
          type:
          - string
          - 'null'
        recipe:
          type:
          - string
          - 'null'
        seed:
          type:
          - integer
          - 'null'
        present:
          type: boolean
          description: Its run is still in this data folder.
      required:
      - checkpoint_id
      - name
      - phase
      - present
      - recipe
      - run_id
      - seed
      - stage_id
    Attribution:
      type: object
      properties:
        step:
          type: integer
          description: From 0.
        action:
          $ref: '#/components/schemas/Move'
        alternative:
          $ref: '#/components/schemas/Move'
        contribution:
          type: number
          format: double
          description: From -1 to 1.
        confidence:
          type: number
          format: double
          description: From 0 to 1.
        cause:
          type: string
          description: 'A stable key: wall, body, trap, circling or worse.'
        reason:
          type: string
          description: One sentence in English.
        features:
          type: object
          additionalProperties:
            type: number
            format: double
      required:
      - action
      - alternative
      - cause
      - confidence
      - contribution
      - features
      - reason
      - step
    Checkpoint:
      type: object
      properties:
        id:
          type: string
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        type:
          allOf:
          - $ref: '#/components/schemas/CheckpointType'
          description: The list that this entry comes from.
        episode:
          type: integer
        coverage:
          type: number
          format: double
        step_count:
          type: integer
        games:
          type: integer
        wins:
          type: integer
        is_best:
          type: boolean
        created_at_ms:
          type: integer
        path:
          type: string
        available:
          type: boolean
          description: Its file is there, and not cut short.
        has_manual_rollouts:
          type: boolean
        manual_rollout_count:
          type: integer
        active_job_id:
          type:
          - string
          - 'null'
          description: The job playing its rollouts now.
      required:
      - active_job_id
      - available
      - coverage
      - created_at_ms
      - episode
      - has_manual_rollouts
      - id
      - is_best
      - manual_rollout_count
      - path
      - phase
      - stage_id
      - step_count
      - type
    CheckpointType:
      enum:
      - best
      - latest
      type: string
    Comparison:
      type: object
      properties:
        id:
          type: string
        policies:
          type: array
          items:
            type: string
        players:
          type: array
          items:
            $ref: '#/components/schemas/Policy'
          description: What each name stood for at the time.
        size:
          type: integer
        games:
          type: integer
        seed:
          type: integer
        created_at_ms:
          type: integer
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          allOf:
          - $ref: '#/components/schemas/Progress'
          description: In percent.
        error:
          oneOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
        result:
          oneOf:
          - $ref: '#/components/schemas/ComparisonResult'
          - type: 'null'
      required:
      - created_at_ms
      - error
      - games
      - id
      - players
      - policies
      - progress
      - result
      - seed
      - size
      - status
    ComparisonItem:
      type: object
      properties:
        id:
          type: string
        policies:
          type: array
          items:
            type: string
        players:
          type: array
          items:
            $ref: '#/components/schemas/Policy'
          description: What each name stood for at the time.
        size:
          type: integer
        games:
          type: integer
        seed:
          type: integer
        created_at_ms:
          type: integer
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          allOf:
          - $ref: '#/components/schemas/Progress'
          description: In percent.
        error:
          oneOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
      required:
      - created_at_ms
      - error
      - games
      - id
      - players
      - policies
      - progress
      - seed
      - size
      - status
    ComparisonResult:
      type: object
      properties:
        confidence:
          type: number
          format: double
          description: Of each paired interval. It rises with the pairs.
        verdict:
          $ref: '#/components/schemas/Verdict'
        scores:
          type: array
          items:
            $ref: '#/components/schemas/PolicyScore'
        pairs:
          type: array
          items:
            $ref: '#/components/schemas/Pair'
        seeds:
          type: array
          items:
            type: integer
        outcomes:
          type: array
          items:
            $ref: '#/components/schemas/Outcomes'
          description: Each policy's games, in the order of `seeds`.
      required:
      - confidence
      - outcomes
      - pairs
      - scores
      - seeds
      - verdict
    Coverage:
      type: object
      properties:
        mean:
          type:
          - number
          - 'null'
          format: double
        max:
          type:
          - number
          - 'null'
          format: double
      required:
      - max
      - mean
    CoverageByPhase:
      type: object
      properties:
        bc:
          $ref: '#/components/schemas/Coverage'
        ppo:
          $ref: '#/components/schemas/Coverage'
      required:
      - bc
      - ppo
    Difference:
      type: object
      properties:
        mean:
          type: number
          format: double
          description: The first policy's figure less the second's.
        interval:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          maxItems: 2
          minItems: 2
      required:
      - interval
      - mean
    EndReason:
      enum:
      - win
      - wall
      - body
      - starved
      - step_cap
      type: string
    EndedBy:
      enum:
      - budget
      - target
      - minutes
      - stop
      type: string
    Error:
      type: object
      properties:
        code:
          $ref: '#/components/schemas/ErrorCode'
        reason:
          type: string
          description: A stable key, for programs and translations.
        message:
          type: string
          description: One line in English.
      required:
      - code
      - message
      - reason
    ErrorCode:
      enum:
      - 4001
      - 4002
      - 4003
      - 4004
      - 5001
      type: integer
    ErrorReply:
      type: object
      properties:
        ok:
          type: boolean
          description: Always false.
        error:
          $ref: '#/components/schemas/Error'
      required:
      - error
      - ok
    Estimate:
      type: object
      properties:
        round_seconds:
          type: number
          format: double
        remaining_seconds:
          type: number
          format: double
          description: Until the recipe's budget is spent.
        rounds:
          type: integer
          description: Done so far.
        budget_rounds:
          type: integer
        quicker_recipe:
          type:
          - string
          - 'null'
          description: Named when the budget takes hours.
      required:
      - budget_rounds
      - quicker_recipe
      - remaining_seconds
      - round_seconds
      - rounds
    Explanation:
      type: object
      properties:
        checkpoint_id:
          type: string
          description: The policy that played the continuations.
        own_checkpoint:
          type: boolean
          description: False if the game's own has been trimmed.
        steps_tried:
          type: integer
        sample_size:
          type: integer
        decisive:
          allOf:
          - $ref: '#/components/schemas/Attribution'
          description: Left out if no single move would save it.
        alternative:
          allOf:
          - $ref: '#/components/schemas/Rollout'
          description: The whole game with the other move.
        same_seed:
          type: boolean
          description: False if its later foods were drawn anew.
      required:
      - checkpoint_id
      - own_checkpoint
      - sample_size
      - steps_tried
    ExplanationJob:
      type: object
      properties:
        job:
          $ref: '#/components/schemas/Job'
        explanation:
          oneOf:
          - $ref: '#/components/schemas/Explanation'
          - type: 'null'
          description: Null until the job has succeeded.
      required:
      - explanation
      - job
    Group:
      enum:
      - eval
      - training
      type: string
    Heading:
      enum:
      - U
      - R
      - D
      - L
      type: string
    Health:
      type: object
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
    History:
      type: object
      properties:
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        status:
          $ref: '#/components/schemas/PhaseStatus'
        run_id:
          type:
          - string
          - 'null'
        episode:
          type: integer
          description: The newest.
        tensorboard_command:
          type: string
          description: Shows every phase of the data folder.
        series:
          type: array
          items:
            $ref: '#/components/schemas/Series'
      required:
      - episode
      - phase
      - run_id
      - series
      - stage_id
      - status
      - tensorboard_command
    Job:
      type: object
      properties:
        job_id:
          type: string
        status:
          $ref: '#/components/schemas/JobStatus'
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        checkpoint_id:
          type: string
        progress:
          allOf:
          - $ref: '#/components/schemas/Progress'
          description: In percent.
        error:
          oneOf:
          - $ref: '#/components/schemas/Error'
          - type: 'null'
        created_at_ms:
          type: integer
        updated_at_ms:
          type: integer
      required:
      - checkpoint_id
      - created_at_ms
      - error
      - job_id
      - phase
      - progress
      - stage_id
      - status
      - updated_at_ms
    JobStatus:
      enum:
      - queued
      - running
      - succeeded
      - failed
      type: string
    LastEval:
      type: object
      properties:
        phase:
          $ref: '#/components/schemas/Phase'
        eval_id:
          type: string
        episode:
          type: integer
        coverage:
          type: number
          format: double
        steps:
          type: integer
        games:
          type: integer
        wins:
          type: integer
        created_at_ms:
          type: integer
      required:
      - coverage
      - created_at_ms
      - episode
      - eval_id
      - phase
      - steps
    Log:
      type: object
      properties:
        lines:
          type: array
          items:
            type: string
      required:
      - lines
    LoopDetail:
      type: object
      properties:
        run:
          type: integer
        status:
          $ref: '#/components/schemas/LoopStatus'
        activity:
          oneOf:
          - $ref: '#/components/schemas/Activity'
          - $ref: '#/components/schemas/Null'
        last_error:
          type:
          - string
          - 'null'
        policy:
          type:
          - string
          - 'null'
          description: What it started from.
        env:
          type:
          - string
          - 'null'
        seed:
          type:
          - integer
          - 'null'
        max_episodes:
          type:
          - integer
          - 'null'
        created_at_ms:
          type:
          - integer
          - 'null'
        stats:
          oneOf:
          - $ref: '#/components/schemas/LoopStats'
          - type: 'null'
          description: Null until the first eval.
        metrics:
          type: array
          items:
            $ref: '#/components/schemas/LoopMetrics'
          description: The newest 400 evals, oldest first.
        questions:
          type: array
          items:
            $ref: '#/components/schemas/Question'
          description: The newest four of each type, newest first.
      required:
      - activity
      - created_at_ms
      - env
      - last_error
      - max_episodes
      - metrics
      - policy
      - questions
      - run
      - seed
      - stats
      - status
    LoopMetrics:
      type: object
      properties:
        episode:
          type: integer
        avg_reward:
          type:
          - number
          - 'null'
          format: double
          description: Of the last 100 episodes.
        success_rate:
          type: number
          format: double
        exploration_rate:
          type: number
          format: double
        policy_stability:
          type:
          - number
          - 'null'
          format: double
          description: Null at the first eval.
      required:
      - avg_reward
      - episode
      - exploration_rate
      - policy_stability
      - success_rate
    LoopRun:
      type: object
      properties:
        run:
          type: integer
        status:
          $ref: '#/components/schemas/LoopStatus'
        activity:
          oneOf:
          - $ref: '#/components/schemas/Activity'
          - $ref: '#/components/schemas/Null'
        last_error:
          type:
          - string
          - 'null'
        policy:
          type:
          - string
          - 'null'
          description: What it started from.
        env:
          type:
          - string
          - 'null'
        seed:
          type:
          - integer
          - 'null'
        max_episodes:
          type:
          - integer
          - 'null'
        created_at_ms:
          type:
          - integer
          - 'null'
        stats:
          oneOf:
          - $ref: '#/components/schemas/LoopStats'
          - type: 'null'
          description: Null until the first eval.
      required:
      - activity
      - created_at_ms
      - env
      - last_error
      - max_episodes
      - policy
      - run
      - seed
      - stats
      - status
    LoopStart:
      type: object
      properties:
        policy:
          type: string
          description: A name, such as `10/ppo/best`; never a path.
          maxLength: 100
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
      type: object
      properties:
        world:
          type: string
        episodes:
          type: integer
        questions:
          type: integer
        attributions:
          type: integer
        avg_reward:
          type:
          - number
          - 'null'
          format: double
          description: Of the last 100 episodes.
        success_rate:
          type:
          - number
          - 'null'
          format: double
          description: The bare policy's, in the last eval.
        exploration_rate:
          type:
          - number
          - 'null'
          format: double
          description: ε.
        policy_stability:
          type:
          - number
          - 'null'
          format: double
          description: The share of moves that did not change between the last two
            evals.
        best_episode:
          type: integer
          description: 0 while the start is still the best.
        best_held_out_rate:
          type:
          - number
          - 'null'
          format: double
          description: The best's success rate on the held-out games.
        unseen_games:
          type: integer
        unseen_rate_before:
          type:
          - number
          - 'null'
          format: double
          description: The start's success rate on those.
        unseen_rate:
          type:
          - number
          - 'null'
          format: double
          description: The best's, once the run has ended or paused.
      required:
      - attributions
      - avg_reward
      - best_episode
      - best_held_out_rate
      - episodes
      - exploration_rate
      - policy_stability
      - questions
      - success_rate
      - unseen_games
      - unseen_rate
      - unseen_rate_before
      - world
    LoopStatus:
      enum:
      - queued
      - running
      - stopping
      - paused
      - finished
      - failed
      - crashed
      type: string
    ManualRollouts:
      type: object
      properties:
        stage_id:
          type: integer
          description: Needed only when the id is ambiguous.
        phase:
          allOf:
          - $ref: '#/components/schemas/Phase'
          description: Needed only when the id is ambiguous.
        count:
          type: integer
          maximum: 10
          minimum: 10
        source:
          type: string
          pattern: ^manual$
    Metric:
      type: object
      properties:
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        episode:
          type: integer
        timestamp_ms:
          type: integer
        step_count:
          type: integer
        env_steps:
          type: integer
        coverage:
          type: number
          format: double
        partial:
          type: boolean
        bc_loss:
          type: number
          format: double
        ppo_loss:
          type: number
          format: double
        reward_mean:
          type: number
          format: double
        kl:
          type: number
          format: double
        entropy:
          type: number
          format: double
      required:
      - episode
      - phase
      - stage_id
      - timestamp_ms
    Metrics:
      type: object
      properties:
        bc:
          type: array
          items:
            $ref: '#/components/schemas/Metric'
        ppo:
          type: array
          items:
            $ref: '#/components/schemas/Metric'
      required:
      - bc
      - ppo
    Move:
      enum:
      - L
      - S
      - R
      type: string
    NewComparison:
      type: object
      properties:
        policies:
          type: array
          items:
            type: string
          description: Names from /api/policies.
          maxItems: 8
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
      required:
      - policies
    NewPin:
      type: object
      properties:
        policy:
          type: string
          description: A name from /api/policies, but for a teacher's.
        name:
          type: string
      required:
      - name
      - policy
    NewStage:
      type: object
      properties:
        size:
          type: integer
          maximum: 64
          minimum: 4
      required:
      - size
    'Null':
      type: 'null'
    Outcomes:
      type: object
      properties:
        steps:
          type: array
          items:
            type: integer
        lengths:
          type: array
          items:
            type: integer
        end_reasons:
          type: array
          items:
            $ref: '#/components/schemas/EndReason'
      required:
      - end_reasons
      - lengths
      - steps
    Pair:
      type: object
      properties:
        first:
          type: integer
        second:
          type: integer
        games:
          type: integer
        alike:
          type: integer
          description: Games with the same ending, length and steps.
        both_won:
          type: integer
        only_first_won:
          type: integer
        only_second_won:
          type: integer
        win_rate:
          $ref: '#/components/schemas/Difference'
        steps_to_win:
          oneOf:
          - $ref: '#/components/schemas/Difference'
          - type: 'null'
          description: Over the games that both won.
        coverage:
          $ref: '#/components/schemas/Difference'
        verdict:
          $ref: '#/components/schemas/Verdict'
        notable_games:
          type: array
          items:
            type: integer
          description: Those that only one won, then the widest gaps.
      required:
      - alike
      - both_won
      - coverage
      - first
      - games
      - notable_games
      - only_first_won
      - only_second_won
      - second
      - steps_to_win
      - verdict
      - win_rate
    Phase:
      enum:
      - bc
      - ppo
      type: string
    PhaseDetail:
      type: object
      properties:
        run_id:
          type:
          - string
          - 'null'
          description: Changes when the phase is reset and restarted.
        recipe:
          type:
          - string
          - 'null'
        network:
          type:
          - string
          - 'null'
        seed:
          type:
          - integer
          - 'null'
        device:
          type:
          - string
          - 'null'
        last_eval:
          oneOf:
          - $ref: '#/components/schemas/LastEval'
          - type: 'null'
        eval_pending:
          type: boolean
          description: It paused before the eval of its newest weights, which a resume
            plays.
      required:
      - device
      - last_eval
      - network
      - recipe
      - run_id
      - seed
    PhaseStatus:
      enum:
      - not_started
      - running
      - paused
      - completed
      type: string
    Phases:
      type: object
      properties:
        bc:
          $ref: '#/components/schemas/PhaseDetail'
        ppo:
          $ref: '#/components/schemas/PhaseDetail'
      required:
      - bc
      - ppo
    Pin:
      type: object
      properties:
        name:
          type: string
        recipe:
          type:
          - string
          - 'null'
        episode:
          type:
          - integer
          - 'null'
        coverage:
          type:
          - number
          - 'null'
          format: double
          description: In its own eval, as `games` and `wins` are.
        games:
          type:
          - integer
          - 'null'
        wins:
          type:
          - integer
          - 'null'
        source:
          type: string
          description: The policy that was pinned.
        size:
          type: integer
        network:
          type: string
        stage_id:
          type:
          - integer
          - 'null'
        phase:
          type:
          - string
          - 'null'
        checkpoint_id:
          type:
          - string
          - 'null'
        run_id:
          type:
          - string
          - 'null'
        seed:
          type:
          - integer
          - 'null'
        created_at_ms:
          type: integer
      required:
      - checkpoint_id
      - coverage
      - created_at_ms
      - episode
      - games
      - name
      - network
      - phase
      - recipe
      - run_id
      - seed
      - size
      - source
      - stage_id
      - wins
    Policy:
      type: object
      properties:
        name:
          type: string
        recipe:
          type:
          - string
          - 'null'
        episode:
          type:
          - integer
          - 'null'
        coverage:
          type:
          - number
          - 'null'
          format: double
          description: In its own eval, as `games` and `wins` are.
        games:
          type:
          - integer
          - 'null'
        wins:
          type:
          - integer
          - 'null'
        kind:
          $ref: '#/components/schemas/PolicyKind'
        size:
          type:
          - integer
          - 'null'
          description: The board that it was trained on.
        network:
          type:
          - string
          - 'null'
      required:
      - coverage
      - episode
      - games
      - kind
      - name
      - network
      - recipe
      - size
      - wins
    PolicyKind:
      enum:
      - pretrained
      - pin
      - checkpoint
      - evolved
      - teacher
      type: string
    PolicyScore:
      type: object
      properties:
        games:
          type: integer
        wins:
          type: integer
        win_rate:
          type: number
          format: double
        win_rate_interval:
          type: array
          items:
            type: number
            format: double
          description: Wilson's, at 95%.
          maxItems: 2
          minItems: 2
        mean_steps_to_win:
          type:
          - number
          - 'null'
          format: double
        steps_to_win_interval:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          description: Student's t, at 95%.
          maxItems: 2
          minItems: 2
        mean_coverage:
          type: number
          format: double
        end_reasons:
          type: object
          additionalProperties:
            type: integer
        policy:
          type: string
      required:
      - end_reasons
      - games
      - mean_coverage
      - mean_steps_to_win
      - policy
      - steps_to_win_interval
      - win_rate
      - win_rate_interval
      - wins
    Pretrained:
      type: object
      properties:
        id:
          type: string
          description: Such as `10` or `vision-10`.
        name:
          type: string
        recipe:
          type: string
        size:
          type: integer
        network:
          type: string
        command:
          type: string
          description: The one that trained it.
        seed:
          type: integer
        settings:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
        score:
          $ref: '#/components/schemas/Score'
      required:
      - command
      - id
      - name
      - network
      - recipe
      - score
      - seed
      - settings
      - size
    PreviousStage:
      type: object
      properties:
        stage_id:
          type: integer
        bc_status:
          $ref: '#/components/schemas/PhaseStatus'
        ppo_status:
          $ref: '#/components/schemas/PhaseStatus'
        completed:
          type: boolean
        recipe:
          type:
          - string
          - 'null'
          description: The recipe of its PPO phase.
        network:
          type:
          - string
          - 'null'
          description: The network that inheriting would take.
      required:
      - bc_status
      - completed
      - network
      - ppo_status
      - recipe
      - stage_id
    Probe:
      type: object
      properties:
        effective_training:
          type: boolean
          description: A phase is `running` and its run is alive.
        stale_running:
          type: boolean
          description: A phase is `running` but its run has died.
        status:
          $ref: '#/components/schemas/WorkerStatus'
        phase:
          oneOf:
          - $ref: '#/components/schemas/Phase'
          - $ref: '#/components/schemas/Null'
        alive:
          type: boolean
          description: A process is training it, or a worker is about to.
        pid:
          type:
          - integer
          - 'null'
          description: The process of the last run.
        heartbeat_at_ms:
          type:
          - integer
          - 'null'
        last_error:
          type:
          - string
          - 'null'
          description: Why the last run ended badly.
        activity:
          oneOf:
          - $ref: '#/components/schemas/Activity'
          - $ref: '#/components/schemas/Null'
        progress:
          oneOf:
          - $ref: '#/components/schemas/Progress'
          - type: 'null'
          description: How far the activity has got.
        round_seconds:
          type:
          - number
          - 'null'
          format: double
          description: The last whole round's time.
        device:
          type:
          - string
          - 'null'
        recipe:
          type:
          - string
          - 'null'
        estimate:
          oneOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
          description: From the speed measured at the start, then in rounds.
        to_budget:
          type: boolean
          description: The run pauses when its budget is spent.
        ended_by:
          description: Why the last run paused.
          oneOf:
          - $ref: '#/components/schemas/EndedBy'
          - $ref: '#/components/schemas/Null'
      required:
      - activity
      - alive
      - device
      - effective_training
      - ended_by
      - estimate
      - heartbeat_at_ms
      - last_error
      - phase
      - pid
      - progress
      - recipe
      - round_seconds
      - stale_running
      - status
      - to_budget
    Progress:
      type: object
      properties:
        done:
          type: integer
        total:
          type: integer
      required:
      - done
      - total
    Question:
      type: object
      properties:
        id:
          type: string
        episode:
          type: integer
        type:
          $ref: '#/components/schemas/QuestionType'
        topic:
          type:
          - string
          - 'null'
          description: 'A stable key: what_if, hard_positions, held_out or why_lost.'
        question:
          type: string
        context:
          type: object
          additionalProperties: {}
        expected_answer:
          type: string
        answer:
          type: string
        as_expected:
          type: boolean
        move:
          oneOf:
          - $ref: '#/components/schemas/QuestionMove'
          - type: 'null'
          description: The one that it is about, if any.
      required:
      - answer
      - as_expected
      - context
      - episode
      - expected_answer
      - id
      - move
      - question
      - topic
      - type
    QuestionMove:
      type: object
      properties:
        step:
          type: integer
          description: From 0.
        action:
          type: string
          description: left, straight or right; or `action N`.
        alternative:
          type: string
        cause:
          type: string
          description: As in an attribution, or unsafe, slower or sound.
        sample_size:
          type: integer
        features:
          type: object
          additionalProperties:
            type: number
            format: double
      required:
      - action
      - alternative
      - cause
      - features
      - sample_size
      - step
    QuestionType:
      enum:
      - reflection
      - verification
      - exploration
      type: string
    Recipe:
      type: object
      properties:
        name:
          $ref: '#/components/schemas/RecipeName'
        network:
          type: string
        teacher:
          type: string
        settings:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: By section, with this server's overrides applied.
      required:
      - name
      - network
      - settings
      - teacher
    RecipeName:
      enum:
      - standard
      - vision
      - fast
      type: string
    Recipes:
      type: object
      properties:
        default:
          allOf:
          - $ref: '#/components/schemas/RecipeName'
          description: That of a start with no recipe and no parent.
        suggested:
          allOf:
          - $ref: '#/components/schemas/RecipeName'
          description: 'The one to offer first: `serve`''s if it was given one, else
            by the device.'
        recipes:
          type: array
          items:
            $ref: '#/components/schemas/Recipe'
      required:
      - default
      - recipes
      - suggested
    Repeat:
      type: object
      properties:
        run_id:
          type: string
          description: The original run's.
        matched:
          type:
          - boolean
          - 'null'
          description: Whether the weights came out the same. Null until they are
            compared.
      required:
      - matched
      - run_id
    Reset:
      type: object
      properties:
        phase:
          allOf:
          - $ref: '#/components/schemas/ResetPhase'
          description: Refuse unless this is the current phase.
        run_id:
          type: string
          description: Refuse unless this is the current phase's.
    ResetPhase:
      enum:
      - bc
      - ppo
      - none
      type: string
    Rewards:
      type: object
      properties:
        hunger_budget:
          type: number
          format: double
        hunger_grace_steps:
          type: integer
        terminal_incomplete_beta:
          type: number
          format: double
        completion_bonus:
          type: number
          format: double
        distance_shaping:
          type: number
          format: double
      required:
      - completion_bonus
      - distance_shaping
      - hunger_budget
      - hunger_grace_steps
      - terminal_incomplete_beta
    Rollout:
      type: object
      properties:
        meta:
          $ref: '#/components/schemas/RolloutMeta'
        summary:
          $ref: '#/components/schemas/RolloutSummary'
        steps:
          type: array
          items:
            $ref: '#/components/schemas/Step'
        trace:
          $ref: '#/components/schemas/Trace'
      required:
      - meta
      - steps
      - summary
    RolloutAddress:
      type: object
      properties:
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        source:
          $ref: '#/components/schemas/Source'
      required:
      - phase
      - source
      - stage_id
    RolloutItem:
      type: object
      properties:
        rollout_id:
          type: string
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        source:
          $ref: '#/components/schemas/Source'
        checkpoint_id:
          type: string
        episode:
          type: integer
        coverage:
          type: number
          format: double
        steps:
          type: integer
        length_max:
          type: integer
        reward_total:
          type: number
          format: double
        end_reason:
          $ref: '#/components/schemas/EndReason'
        created_at_ms:
          type: integer
        is_best:
          type: boolean
      required:
      - checkpoint_id
      - coverage
      - created_at_ms
      - episode
      - is_best
      - length_max
      - phase
      - reward_total
      - rollout_id
      - source
      - stage_id
      - steps
    RolloutMeta:
      type: object
      properties:
        schema_version:
          type: integer
        stage_id:
          type: integer
        size:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        kind:
          type: string
        rollout_id:
          type: string
        eval_id:
          type: string
        seed:
          type: integer
        created_at_ms:
          type: integer
        max_steps:
          type: integer
        coord:
          type: string
        action_space:
          type: string
        action_map:
          type: array
          items:
            type: string
        step_state:
          type: string
        coord_origin:
          type: string
        row_dir:
          type: string
        col_dir:
          type: string
        dir_order:
          type: array
          items:
            type: string
        starving:
          type: boolean
        rewards:
          $ref: '#/components/schemas/Rewards'
      required:
      - action_map
      - action_space
      - coord
      - created_at_ms
      - kind
      - max_steps
      - phase
      - rollout_id
      - schema_version
      - seed
      - size
      - stage_id
      - step_state
    RolloutReply:
      type: object
      properties:
        ok:
          type: boolean
        rollout:
          $ref: '#/components/schemas/Rollout'
        offset:
          type: integer
          description: The first step of the window.
        next_offset:
          type:
          - integer
          - 'null'
          description: Null when the game ends in this window.
      required:
      - next_offset
      - offset
      - ok
      - rollout
    RolloutSummary:
      type: object
      properties:
        coverage:
          type: number
          format: double
        coverage_max:
          type: number
          format: double
        length_max:
          type: integer
        steps:
          type: integer
          description: The whole game's, whatever the window.
        reward_total:
          type: number
          format: double
        terminated:
          type: boolean
        truncated:
          type: boolean
        end_reason:
          $ref: '#/components/schemas/EndReason'
        created_at_ms:
          type: integer
      required:
      - coverage
      - coverage_max
      - length_max
      - reward_total
      - steps
    Run:
      type: object
      properties:
        stage_id:
          type: integer
        phase:
          $ref: '#/components/schemas/Phase'
        run_id:
          type: string
        recipe:
          type: string
        seed:
          type: integer
        network:
          type: string
        device:
          type:
          - string
          - 'null'
        threads:
          type:
          - integer
          - 'null'
          description: Torch's, when the phase started.
        created_at_ms:
          type: integer
        versions:
          type: object
          additionalProperties:
            type: string
        settings:
          type: array
          items:
            $ref: '#/components/schemas/RunSetting'
        ancestry:
          type: array
          items:
            $ref: '#/components/schemas/Ancestor'
          description: The parent first.
        rounds:
          type:
          - integer
          - 'null'
          description: Whole rounds so far.
        unbroken_rounds:
          type:
          - integer
          - 'null'
          description: Those before its first resume. A repeat has the same weights
            up to there.
        has_parent_file:
          type: boolean
          description: '`parent.pt` can be downloaded.'
        repeat_command:
          type: string
          description: Repeats the phase in a fresh data folder.
        repeat_of:
          oneOf:
          - $ref: '#/components/schemas/Repeat'
          - type: 'null'
          description: Set if this run is itself a repeat.
      required:
      - ancestry
      - created_at_ms
      - device
      - has_parent_file
      - network
      - phase
      - recipe
      - repeat_command
      - repeat_of
      - rounds
      - run_id
      - seed
      - settings
      - stage_id
      - threads
      - unbroken_rounds
      - versions
    RunSetting:
      type: object
      properties:
        key:
          type: string
        value:
          type: string
        default:
          type: string
          description: The recipe's value today.
        meaning:
          type: string
      required:
      - default
      - key
      - meaning
      - value
    Score:
      type: object
      properties:
        games:
          type: integer
        wins:
          type: integer
        win_rate:
          type: number
          format: double
        win_rate_interval:
          type: array
          items:
            type: number
            format: double
          description: Wilson's, at 95%.
          maxItems: 2
          minItems: 2
        mean_steps_to_win:
          type:
          - number
          - 'null'
          format: double
        steps_to_win_interval:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          description: Student's t, at 95%.
          maxItems: 2
          minItems: 2
        mean_coverage:
          type: number
          format: double
        end_reasons:
          type: object
          additionalProperties:
            type: integer
      required:
      - end_reasons
      - games
      - mean_coverage
      - mean_steps_to_win
      - steps_to_win_interval
      - win_rate
      - win_rate_interval
      - wins
    Series:
      type: object
      properties:
        name:
          type: string
        group:
          $ref: '#/components/schemas/Group'
        count:
          type: integer
          description: Its points before thinning.
        episodes:
          type: array
          items:
            type: integer
        values:
          type: array
          items:
            type: number
            format: double
      required:
      - count
      - episodes
      - group
      - name
      - values
    Source:
      enum:
      - eval
      - manual
      type: string
    Stage:
      type: object
      properties:
        stage_id:
          type: integer
        size:
          type: integer
        current_phase:
          oneOf:
          - $ref: '#/components/schemas/Phase'
          - $ref: '#/components/schemas/Null'
        bc_status:
          $ref: '#/components/schemas/PhaseStatus'
        ppo_status:
          $ref: '#/components/schemas/PhaseStatus'
        bc_episode:
          type: integer
        ppo_episode:
          type: integer
        last_eval:
          oneOf:
          - $ref: '#/components/schemas/LastEval'
          - type: 'null'
        last_eval_coverage:
          type:
          - number
          - 'null'
          format: double
        updated_at_ms:
          type: integer
        last_status_change_at_ms:
          type: integer
        last_activity_at_ms:
          type: integer
          description: The newest eval, else the last status change.
        probe:
          $ref: '#/components/schemas/Probe'
        error:
          allOf:
          - $ref: '#/components/schemas/Error'
          description: 'In the list only: the stage is unreadable, and its other fields
            are blank.'
      required:
      - bc_episode
      - bc_status
      - current_phase
      - last_activity_at_ms
      - last_eval
      - last_eval_coverage
      - last_status_change_at_ms
      - ppo_episode
      - ppo_status
      - probe
      - size
      - stage_id
      - updated_at_ms
    StageDetail:
      type: object
      properties:
        stage_id:
          type: integer
        size:
          type: integer
        current_phase:
          oneOf:
          - $ref: '#/components/schemas/Phase'
          - $ref: '#/components/schemas/Null'
        bc_status:
          $ref: '#/components/schemas/PhaseStatus'
        ppo_status:
          $ref: '#/components/schemas/PhaseStatus'
        bc_episode:
          type: integer
        ppo_episode:
          type: integer
        last_eval:
          oneOf:
          - $ref: '#/components/schemas/LastEval'
          - type: 'null'
        last_eval_coverage:
          type:
          - number
          - 'null'
          format: double
        updated_at_ms:
          type: integer
        last_status_change_at_ms:
          type: integer
        last_activity_at_ms:
          type: integer
          description: The newest eval, else the last status change.
        probe:
          $ref: '#/components/schemas/Probe'
        error:
          allOf:
          - $ref: '#/components/schemas/Error'
          description: 'In the list only: the stage is unreadable, and its other fields
            are blank.'
        has_bc_best_checkpoint:
          type: boolean
        has_ppo_best_checkpoint:
          type: boolean
        prev_stage:
          oneOf:
          - $ref: '#/components/schemas/PreviousStage'
          - type: 'null'
          description: The nearest smaller stage.
        phases:
          $ref: '#/components/schemas/Phases'
        eval_rollouts:
          type: array
          items:
            $ref: '#/components/schemas/RolloutItem'
        metrics:
          allOf:
          - $ref: '#/components/schemas/Metrics'
          description: The newest 200 episodes of each phase, oldest first.
        actions:
          $ref: '#/components/schemas/Actions'
      required:
      - actions
      - bc_episode
      - bc_status
      - current_phase
      - eval_rollouts
      - has_bc_best_checkpoint
      - has_ppo_best_checkpoint
      - last_activity_at_ms
      - last_eval
      - last_eval_coverage
      - last_status_change_at_ms
      - metrics
      - phases
      - ppo_episode
      - ppo_status
      - prev_stage
      - probe
      - size
      - stage_id
      - updated_at_ms
    Start:
      type: object
      properties:
        inherit:
          type: string
          description: 'BC only: `best` or `latest` of the previous stage''s PPO,
            `none`, or a policy''s name.'
        recipe:
          $ref: '#/components/schemas/RecipeName'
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
    Stats:
      type: object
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
      - checkpoints
      - coverage
      - eval_rollouts
      - manual_rollouts
      - rollout_plays
      - starts
    Step:
      type: object
      properties:
        t:
          type: integer
        snake:
          type: array
          items:
            type: array
            items:
              type: integer
            maxItems: 2
            minItems: 2
          description: Before the action, head first.
        food:
          type: array
          items:
            type: integer
          maxItems: 2
          minItems: 2
        dir:
          $ref: '#/components/schemas/Heading'
        action:
          $ref: '#/components/schemas/Move'
        done:
          type: boolean
        reward:
          type: number
          format: double
        info:
          type: object
          additionalProperties: {}
        snake_next:
          type: array
          items:
            type: array
            items:
              type: integer
            maxItems: 2
            minItems: 2
        food_next:
          type: array
          items:
            type: integer
          maxItems: 2
          minItems: 2
        dir_next:
          $ref: '#/components/schemas/Heading'
      required:
      - action
      - dir
      - done
      - food
      - snake
      - t
    Stop:
      type: object
      properties:
        skip_eval:
          type: boolean
          description: Pause once the weights are saved. A resume evaluates them.
    SuccessRate:
      type: object
      properties:
        attempts:
          type: integer
        succeeded:
          type: integer
        success_rate:
          type:
          - number
          - 'null'
          format: double
      required:
      - attempts
      - succeeded
      - success_rate
    Switch:
      type: object
      properties:
        recipe:
          $ref: '#/components/schemas/RecipeName'
        run_id:
          type: string
          description: The current phase's. Any other is refused.
      required:
      - recipe
      - run_id
    Trace:
      type: object
      properties:
        version:
          type: integer
        start:
          $ref: '#/components/schemas/TraceStart'
        actions:
          type: string
          description: One of L, S and R for each step.
        foods:
          type: array
          items:
            type: array
            items:
              type: integer
            maxItems: 2
            minItems: 2
          description: Every food in order, from the one there at the start.
        probabilities:
          type: string
          description: 'Base64 of three bytes a step: 255 times the probability of
            L, S and R.'
      required:
      - actions
      - foods
      - start
      - version
    TraceStart:
      type: object
      properties:
        snake:
          type: array
          items:
            type: array
            items:
              type: integer
            maxItems: 2
            minItems: 2
        dir:
          $ref: '#/components/schemas/Heading'
      required:
      - dir
      - snake
    Verdict:
      type: object
      properties:
        key:
          $ref: '#/components/schemas/VerdictKey'
        better:
          type:
          - integer
          - 'null'
        text:
          type: string
          description: In English.
      required:
      - better
      - key
      - text
    VerdictKey:
      enum:
      - more_wins
      - fewer_steps
      - more_coverage
      - no_difference
      - too_few_games
      - best_of_all
      - no_single_best
      type: string
    WorkerStatus:
      enum:
      - idle
      - queued
      - running
      - stopping
      - stopped
      - failed
      - crashed
      type: string
