rl_loop:
  enabled: true

  exploration:
    strategy: epsilon_greedy
    epsilon_start: 0.3
    epsilon_end: 0.01
    decay_episodes: 1000

  learning:
    learning_rate: 0.001
    batch_size: 32
    discount_factor: 0.99

  reward:
    weights:
      task_success: 10.0
      code_quality: 2.0
      efficiency: 1.0
      safety: -2.0
      exploration: 0.5

  attribution:
    method: counterfactual
    sample_size: 10

  training:
    max_episodes: 10000
    save_interval: 100
    eval_interval: 50
