"""The named, frozen sets of settings."""

from training.settings import BcSettings, PpoSettings, Settings, SnakeSettings

STANDARD = Settings()

FAST = Settings(
    snake=SnakeSettings(network="compact", teacher="tree", starving=True, ranking_games="auto"),
    bc=BcSettings(budget_rounds="auto", eval_max_steps="auto"),
    ppo=PpoSettings(budget_rounds="auto", rollout_max_steps="auto", eval_max_steps="auto"),
)

RECIPES = {"standard": STANDARD, "fast": FAST}
DEFAULT_RECIPE = "standard"
