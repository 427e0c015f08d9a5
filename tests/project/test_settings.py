import pytest
from projects import write_files

from ortlint import OrtlintError, Settings, load_settings

TOML = """\
select = ["dangling-buffer"]
fail-on = "error"
models = ["models/mine.toml"]
build-dir = "out"

[per-file-ignores]
"tests/**" = ["ORT501"]
"""


def make_expected_settings(root):
    return Settings(
        root=root,
        select=("dangling-buffer",),
        fail_on="error",
        models=(root / "models/mine.toml",),
        build_dir=root / "out",
        per_file_ignores={"tests/**": ("ORT501",)},
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_nearest_file_determines_settings_and_root(tmp_path, encoding):
    write_files(tmp_path, {"ortlint.toml": TOML.replace("\n", "\r\n").encode(encoding), "src/a.cpp": ""})
    assert load_settings(tmp_path / "src") == make_expected_settings(tmp_path)


def test_pyproject_requires_ortlint_table(tmp_path):
    table = "[tool.ortlint]\n" + TOML.replace("[per-", "[tool.ortlint.per-")
    write_files(tmp_path, {"pyproject.toml": table, "binding/pyproject.toml": "[project\nbroken"})
    assert load_settings(tmp_path / "binding") == make_expected_settings(tmp_path)


def test_search_stops_at_checkout_root(tmp_path):
    write_files(tmp_path, {"ortlint.toml": TOML, "clone/.git": "gitdir: elsewhere", "clone/src/a.cpp": ""})
    assert load_settings(tmp_path / "clone/src") == Settings(root=tmp_path / "clone")


def test_root_defaults_to_start_directory(tmp_path):
    assert load_settings(tmp_path) == Settings(root=tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key `exlude`; did you mean `exclude`?"),
        ('fail_on = "error"', "did you mean `fail-on`?"),
        ('root = "/"', "unknown key `root`"),
        ('select = "ORT101"', "Expected `array`, got `str` - at `select`"),
        ("sdk = 3", "Expected a path"),
        ('[severity]\nORT101 = "fatal"', "the levels are `error` and `warning`"),
        ("select = [", "is not valid TOML"),
    ],
)
def test_settings_error_includes_file_and_cause(tmp_path, text, message):
    write_files(tmp_path, {"ortlint.toml": text})
    with pytest.raises(OrtlintError) as error:
        load_settings(tmp_path)
    assert "ortlint.toml" in str(error.value)
    assert message in str(error.value)


def test_explicit_file_must_exist(tmp_path):
    with pytest.raises(OrtlintError, match="cannot read"):
        load_settings(tmp_path, tmp_path / "absent.toml")


def test_flags_accept_command_line_syntax(tmp_path):
    (tmp_path / "ortlint.toml").write_text("""flags = ["-DA -I my inc -std=c++20", "-Ia - b", '-DM="x -y"']""")
    assert load_settings(tmp_path).flags == ("-DA", "-I", "my inc", "-std=c++20", "-Ia - b", '-DM="x -y"')
