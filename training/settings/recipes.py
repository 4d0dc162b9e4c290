"""The named, frozen sets of settings, and what overrides them: recipe < YAML file < environment < flag."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

from stages.terms import check_choice, unquoted
from training.settings.phase import (
    NO_TEACHER,
    PHASE_SETTINGS,
    BcSettings,
    PpoSettings,
    Settings,
    SnakeSettings,
    VitSettings,
)
from training.settings.schema import Overrides

SHIPPED_TEACHER = "pretrained"

# The requirements' numbers allow few optimizer steps. All that is added here makes each one count.
STANDARD = Settings(
    snake=SnakeSettings(small_start=True, safety_margin=4.0, ranking_games="auto", score_every="auto"),
    bc=BcSettings(
        budget_rounds="auto",
        lr_hold_share=0.5,
        final_lr_share=0.02,
        beta2=0.95,
        samples_per_game=512,
        safety_weight=2.0,
        student_samples=9216,
        hard_position_share=0.2,
        opening_share=0.1,
        random_move_share=0.1,
        teacher_drives_share=1.0,
    ),
    ppo=PpoSettings(
        budget_rounds="auto",
        final_lr_share=0.02,
        safety_weight=20.0,
        hard_position_share=0.2,
        opening_share=0.25,
    ),
)

# What `fast` and `vision` share: the streets teacher, its game, Muon, DAgger and guided PPO.
GUIDED = Settings(
    snake=SnakeSettings(
        network="compact",
        teacher="streets",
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
        optimizer="muon",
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
        optimizer="muon",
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

# Most of PPO's gain comes from the lookahead, so it collects fewer steps of its own.
FAST = Settings(
    snake=GUIDED.snake,
    bc=replace(GUIDED.bc, skip_if_outgrown=True, handover_share=0.6),
    ppo=replace(
        GUIDED.ppo,
        handover_share=0.5,
        lr=1.5e-3,
        final_lr_share=0.02,
        lookahead_share=2.0,
        lookahead_fit_share=0.25,
        minibatch_size=512,
        rollout_steps=8192,
        value_warmup_steps=32768,
    ),
)

# It learns from `fast`'s network, in BC and still in PPO.
VISION = Settings(
    snake=replace(
        GUIDED.snake,
        network="vit",
        teacher=SHIPPED_TEACHER,
        planner="streets",
        safety_margin=8.0,
        ranking_openings=500,
        score_every="auto",
    ),
    vit=VitSettings(channels=8, blocks=0, width=128, layers=1, heads=4, egocentric=True, class_token=True),
    bc=replace(
        GUIDED.bc,
        lr=3e-3,
        lr_hold_share=0.2,
        beta2=0.98,
        max_grad_norm=1.0,
        batch_size=512,
        samples_per_game=64,
        train_min_rollout_coverage=0.0,
        student_samples=16384,
        hard_position_share=0.15,
        random_move_share=0.03,
        teacher_drives_share=1.0,
    ),
    ppo=replace(
        GUIDED.ppo,
        lr=1.5e-3,
        lr_hold_share=0.2,
        final_lr_share=0.02,
        hard_position_share=0.1,
        imitation_weight=10.0,
        epochs=1,
        minibatch_size=512,
        rollout_steps=8192,
        share_features_extractor=True,
        value_warmup_steps=16384,
        value_warmup_batch=512,
    ),
)

# From the rules alone. A step has a price, so that circling is no way out.
# Its `bc` settings serve only someone who gives it a teacher.
SCRATCH = Settings(
    snake=replace(
        GUIDED.snake,
        teacher=NO_TEACHER,
        food_reward=0.1,
        death_reward=-2.0,
        hunger_budget=4.0,
        hunger_grace_steps=0,
    ),
    bc=GUIDED.bc,
    ppo=replace(
        GUIDED.ppo,
        guided=False,
        masking=True,
        discount_by_food=True,
        gamma=0.95,
        lr=2.5e-3,
        lr_hold_share=0.3,
        final_lr_share=0.03,
        safety_weight=0.3,
        entropy_weight=0.02,
        environments=512,
        rollout_steps=16384,
        epochs=1,
        share_features_extractor=True,
        value_warmup_steps=0,
    ),
)

RECIPES = {"standard": STANDARD, "vision": VISION, "fast": FAST, "scratch": SCRATCH}
QUICKER = {"standard": "vision", "vision": "fast"}


def check_recipe(name: object) -> str:
    return check_choice("recipe", name, tuple(RECIPES))


def overridden(recipe: str, overrides: Mapping[str, object]) -> Settings:
    """For no board in particular, so with `auto` left as it is."""
    return PHASE_SETTINGS.apply(overrides, RECIPES[check_recipe(recipe)])


def assignments(texts: Iterable[str]) -> list[tuple[str, str]]:
    return [text.replace("＝", "=").partition("=")[::2] for text in texts]


def parse_flags(texts: Iterable[str]) -> Overrides:
    return PHASE_SETTINGS.parse(assignments(texts), "--set")


def parse_variables(environment: Mapping[str, str]) -> Overrides:
    """An empty variable counts as unset, which is how Compose passes one that is."""
    return {
        setting.key: setting.parse(environment[setting.variable], f"The variable {setting.variable}")
        for setting in PHASE_SETTINGS.catalogue.values()
        if unquoted(environment.get(setting.variable, ""))
    }


def preferred_device() -> str:
    """`snake.device`, for what plays or trains outside a phase, and so has no settings of its own."""
    given = {"SNAKE_DEVICE": os.environ.get("SNAKE_DEVICE", "")}
    return str(parse_variables(given).get("snake.device", "auto"))


def vit_shape(stored: Mapping[str, object]) -> VitSettings:
    """The shape that a checkpoint states. What it leaves out has the default."""
    stated = PHASE_SETTINGS.parse(((f"vit.{name}", raw) for name, raw in stored.items()), "vit")
    return PHASE_SETTINGS.apply(stated, STANDARD).vit


def network_settings(network: str, shape: VitSettings) -> Overrides:
    """Those that a set of weights fixes."""
    sizes = asdict(shape) if network == "vit" else {}
    return {"snake.network": network} | {f"vit.{name}": value for name, value in sizes.items()}
