"""examples/tour.ipynb, in a real kernel."""

import nbformat
from nbclient import NotebookClient

from tests.system.serving import PATIENCE, ROOT, TINY_TRAINING

TOUR = ROOT / "examples" / "tour.ipynb"
SMALL = 'SEEDS, BUDGET, JOBS = [0], {"ppo.budget_rounds": 2}, 2'


def outputs_of(notebook, call):
    (cell,) = (cell for cell in notebook.cells if cell.cell_type == "code" and call in cell.source)
    return cell.outputs


def test_it_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(TOUR, as_version=4).cells)


def test_a_cells_reward_trains_in_other_processes_and_ends_in_a_verdict_a_plot_and_a_game(
    tmp_path, monkeypatch
):
    for name, value in (TINY_TRAINING | {"IPYTHONDIR": str(tmp_path / "ipython")}).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.read(TOUR, as_version=4)
    (parameters,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    parameters.source = SMALL
    notebook.cells.append(nbformat.v4.new_code_cell('print(len(trials), result["verdict"]["text"])'))
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(notebook, timeout=PATIENCE, resources=resources, coalesce_streams=True).execute()

    scored, verdict = notebook.cells[-1].outputs[0].text.split(maxsplit=1)
    bar, lines = outputs_of(notebook, "training.experiment(")  # and so no warning, and no flood
    assert (scored, lines.name, lines.text.endswith(verdict)) == ("2", "stdout", True)
    assert "2/2" in bar.data["text/plain"]
    assert "image/png" in outputs_of(notebook, "plt.show()")[-1].data
    assert "<iframe" in outputs_of(notebook, "training.replay(")[-1].data["text/html"]
