"""Small projects on disk, for the tests of discovery and of the engine."""

from ortlint.project.files import FileCache
from ortlint.project.project import Project
from ortlint.project.settings import Settings

ORT = "#include <onnxruntime_cxx_api.h>\n"
USES_ORT = ORT + "void use() { Ort::Env env; }\n"
SDK_HEADERS = ("onnxruntime_c_api.h", "onnxruntime_cxx_api.h", "onnxruntime_cxx_inline.h")


def write_files(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def make_fake_sdk(directory):
    return {f"{directory}/{header}": "struct OrtApi;\n" for header in SDK_HEADERS}


def load_project(root, files=(), paths=(".",), **settings):
    write_files(root, dict(files))
    return Project([root / path for path in paths], Settings(root=root, **settings), FileCache({}, {}))


def get_sorted_names(project, paths):
    return sorted(map(project.get_name, paths))
