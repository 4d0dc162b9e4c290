from scripts.write_settings_doc import PAGE, fresh_page
from training.settings.phase import PHASE_SETTINGS


def test_the_settings_page_is_what_the_dataclasses_say():
    page = PAGE.read_text(encoding="utf-8")
    assert page == fresh_page(), "run `uv run scripts/write_settings_doc.py`"
    assert [key for key in PHASE_SETTINGS.catalogue if f"| `{key}` |" not in page] == []
