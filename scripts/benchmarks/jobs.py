"""What `--jobs 2` gains, in one run: `uv run scripts/benchmarks/jobs.py`."""

import tempfile
from pathlib import Path

from scripts.benchmarks.commands import manage, show

DESIGN = "--stage 6 --recipe fast --seeds 0..3 --rounds 1"


def main() -> None:
    seconds, scores = {}, {}
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            finished = manage(Path(folder), f"experiment run jobs {DESIGN} --jobs {jobs}")
        seconds[jobs] = round(finished.seconds, 1)
        scores[jobs] = [trial["last_score"] for trial in finished.output["variants"][0]["trials"]]
    show(
        {
            "seconds": seconds,
            "ratio": round(seconds[1] / seconds[2], 2),
            "same_scores": scores[1] == scores[2],
        }
    )


if __name__ == "__main__":
    main()
