"""The CPU quota, read from mock copies of /proc and /sys."""

import pytest

from typedtensor import _native


def version_1(folder, quota):
    return {f"cpu/{folder}/cpu.cfs_quota_us": quota, f"cpu/{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/a/b", {"a/b/cpu.max": "300000 100000", "a/cpu.max": "max 100000"}, 3),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "100000 50000"}, 2),
        ("0::/of:the host", {"cpu.max": "400000 100000"}, 4),
        ("0::/a", {"a/cpu.max": "max 100000", "b/cpu.max": "1000 100000"}, None),
        ("3:cpuset:/b\n2:cpu,cpuacct:/a\n0::/", version_1("a", 500_000) | version_1("b", 1), 5),
        ("1:cpu:/a", version_1("a", -1), None),
        ("", {}, None),
    ],
)
def test_the_tightest_quota_along_the_path(groups, files, cores, tmp_path):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert _native.cpu_quota(str(tmp_path)) == cores
