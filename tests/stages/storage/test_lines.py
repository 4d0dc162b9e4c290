import io
import json
from pathlib import Path

from hypothesis import HealthCheck, given, settings, strategies

from stages.storage import lines


def numbered(path, count):
    path.write_text(
        "".join(json.dumps({"episode": n, "loss": 0.123456789}) + "\n" for n in range(1, count + 1))
    )
    return path


def episodes(records):
    return [record.episode for record in records]


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(strategies.text("ab\n", max_size=60), strategies.integers(1, 9))
def test_reading_backwards_gives_every_whole_line_whatever_the_block_size(tmp_path, monkeypatch, text, block):
    monkeypatch.setattr(lines, "BLOCK_BYTES", block)
    (tmp_path / "file").write_text(text)
    ends = [index + 1 for index, letter in enumerate(text) if letter == "\n"]
    expected = [(end, text[start:end].encode()) for start, end in zip([0, *ends], ends, strict=False)]
    assert list(lines.backwards(tmp_path / "file")) == expected[::-1]


def test_the_tail_of_a_long_file_is_read_without_the_rest(tmp_path, monkeypatch):
    content = numbered(tmp_path / "long", 100_000).read_bytes()
    sizes = []

    class Counting(io.BytesIO):
        def read(self, size=-1):
            block = super().read(size)
            sizes.append(len(block))
            return block

    monkeypatch.setattr(Path, "open", lambda path, mode: Counting(content))
    assert episodes(lines.tail(tmp_path / "long", lines.EpisodeLine, 200)) == list(range(99_801, 100_001))
    assert sum(sizes) <= lines.BLOCK_BYTES


def test_a_torn_last_line_is_skipped_and_does_not_swallow_the_next(tmp_path):
    path = numbered(tmp_path / "torn", 3)
    path.write_bytes(path.read_bytes()[:-9])
    assert episodes(lines.tail(path, lines.EpisodeLine, 9)) == [1, 2]
    lines.append(path, {"episode": 3})
    assert episodes(lines.read(path, lines.EpisodeLine)) == [1, 2, 3]


def test_dropping_later_records_takes_a_torn_line_with_them(tmp_path):
    path = numbered(tmp_path / "file", 5)
    path.write_bytes(path.read_bytes() + b'{"epis')
    lines.drop_after(path, 2)
    assert path.read_bytes() == numbered(tmp_path / "expected", 2).read_bytes()
