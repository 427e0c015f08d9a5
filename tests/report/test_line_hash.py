from ortlint.report.formats.line_hash import compute_line_hash


def test_empty_file_has_hash_of_end_marker():
    assert compute_line_hash(b"", 1) == "c129715d7a2bc9a3:1"
    assert compute_line_hash(b"", 2) is None


def test_hash_ignores_blanks_line_end_style_and_earlier_lines():
    expected = compute_line_hash(b"f(x);\ng();\n", 1)
    assert compute_line_hash(b"// a\r\n\tf( x );\rg();\r\n", 2) == expected
    assert compute_line_hash(b"f(x);\nh();\n", 1) != expected


def test_repeated_hash_has_occurrence_number():
    first, third = (compute_line_hash(b"call();\n" * 30, line) for line in (1, 3))
    assert (first[-2:], third) == (":1", f"{first[:-2]}:3")
