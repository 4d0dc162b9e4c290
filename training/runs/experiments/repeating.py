"""The flags that make an experiment again."""

from collections.abc import Iterable

from stages.formats.experiments import Experiment, in_words
from stages.formats.phase import Value


def flags_of(experiment: Experiment) -> list[str]:
    """What came from variables or from this machine's default is spelled out, so that it holds anywhere."""
    design, search = experiment.design, experiment.search
    recipes = {variant.recipe for variant in experiment.variants}
    shared_recipe = recipes.pop() if len(recipes) == 1 and "recipe" not in experiment.vary else None
    varied = search.over if search else {key: _listed(values) for key, values in experiment.vary.items()}
    fixed = experiment.environment | design.settings
    flags = [
        ("stage", _listed(design.sizes)),
        ("recipe", design.recipe or shared_recipe),
        *((name, getattr(design, name)) for name in ("phase", "inherit", "rounds", "games")),
        ("seed" if search else "seeds", _listed(experiment.seeds)),
        *(("set", f"{key}={in_words(value)}") for key, value in fixed.items() if key not in varied),
        *(("over" if search else "vary", f"{key}={values}") for key, values in varied.items()),
        *([("trials", search.trials), ("confirm-seeds", search.confirm_seeds)] if search else []),
    ]
    return [word for flag, value in flags if value is not None for word in (f"--{flag}", str(value))]


def _listed(values: Iterable[Value]) -> str:
    """As `request.split_list` reads it."""
    return ",".join(f'"{text}"' if "," in text else text for text in map(in_words, values))
