# Over `fast`, this leaves PPO at the usual settings of `baselines.py`. A teacher gives only its first starts.
snake:
  teacher: tree
  precision: fp32
ppo:
  optimizer: adamw
  guided: false
  safety_weight: 0
  lookahead_share: 0
  value_warmup_steps: 0
  environments: 256
  rollout_steps: 16384
  minibatch_size: 1024
  # As many steps as the baselines get, in one round: short or pruned trials favour a quick start.
  budget_rounds: 1
  episodes_per_train: 150
  lr: 0.001
  final_lr_share: 0
  gamma: 0.99
  gae_lambda: 0.95
  entropy_weight: 0.01
