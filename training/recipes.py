"""The named, frozen sets of settings."""

from training.settings import BcSettings, PpoSettings, Settings, SnakeSettings

STANDARD = Settings()

FAST = Settings(
    snake=SnakeSettings(
        network="compact",
        teacher="tree",
        starving=True,
        ranking_games="auto",
        safety_margin=4.0,
        hunger_budget=0.0,
        terminal_incomplete_beta=0.0,
        completion_bonus=1.0,
        distance_shaping=0.0,
    ),
    bc=BcSettings(
        budget_rounds="auto",
        episodes_per_train="auto",
        lr=2e-3,
        final_lr_share=0.03,
        batch_size=512,
        train_rollout_count=2,
        eval_max_steps="auto",
        safety_weight=2.0,
        student_samples=32768,
        student_games=1024,
    ),
    ppo=PpoSettings(
        budget_rounds="auto",
        episodes_per_train="auto",
        environments=1024,
        lr=6e-4,
        final_lr_share=0.05,
        guided=True,
        gamma=0.8,
        gae_lambda=0.92,
        safety_weight=20.0,
        clip=0.2,
        epochs=4,
        minibatch_size=2048,
        rollout_steps=32768,
        rollout_max_steps="auto",
        eval_max_steps="auto",
        freeze_policy_rounds=0,
        target_kl=0.0,
        value_warmup_steps=131072,
        value_warmup_lr=1e-3,
        value_warmup_max_steps="auto",
    ),
)

RECIPES = {"standard": STANDARD, "fast": FAST}
DEFAULT_RECIPE = "standard"
