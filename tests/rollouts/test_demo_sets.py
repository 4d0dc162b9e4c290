from rollouts.referee import replay
from rollouts.stored.demos import DemoFolder, add_games
from stages.storage import folders
from stages.storage.locks import is_held
from stages.storage.paths import run_dir

GAME = {
    "meta": {"size": 6},
    "steps": [{"snake": [[1, 0], [0, 0]], "food": [2, 0], "dir": "R", "action": "S"}],
}


def test_a_set_is_removed_without_holding_up_the_controls_and_spares_a_users_file(monkeypatch):
    add_games("mine", [("one", replay(GAME, "one"))])
    folder, locked = DemoFolder.find("mine"), []
    (folder.root / "notes.txt").write_text("mine")
    monkeypatch.setattr(folders, "is_newer", lambda path: locked.append(is_held(run_dir() / "state.lock")))
    folder.remove()
    assert locked and not any(locked)
    assert (folder.exists(), DemoFolder.drafts(), (folder.root / "notes.txt").read_text()) == (
        False,
        {},
        "mine",
    )
