import pytest
from frontend.translating import COUNT_INPUTS, ORT, get_problem_reasons, translate_project

from ortlint.frontend.recovery import driver


@pytest.fixture
def parse_arguments(monkeypatch):
    recorded, parse_file = [], driver.parse_file

    def record_parse(*arguments):
        parsed = parse_file(*arguments)
        recorded.append(parsed.arguments)
        return parsed

    monkeypatch.setattr(driver, "parse_file", record_parse)
    return recorded


@pytest.mark.parametrize(
    ("code", "standard"),
    [
        ("std::future<int> start();", 17),
        ("void fill(std::span<float> values);", 23),
        ("template <class T> void swap_data(T) requires(std::is_class_v<T>) {}", 23),
        ("// std::span<float>\n#if __cplusplus > 201703L\nstd::span<float> values;\n#endif", 17),
    ],
)
def test_standard_and_headers_are_predicted_from_text(tmp_path, cache_dir, parse_arguments, code, standard):
    translation = translate_project(tmp_path, cache_dir, f"{ORT}{COUNT_INPUTS}{code}\n")
    assert get_problem_reasons(translation) == []
    assert [f"-std=c++{standard}" in arguments for arguments in parse_arguments] == [True]
