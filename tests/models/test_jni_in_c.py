"""The JNI models in C, where each call has the environment as one more argument."""

from pathlib import Path

import pytest
from projects import write_files

import ortlint

SOURCE = """
#include <jni.h>
#include <onnxruntime_c_api.h>
OrtValue* wrap(JNIEnv* env, jobject object, const OrtApi* api, const OrtMemoryInfo* cpu, const int64_t* shape) {{
  OrtValue* tensor = NULL;
  void* data = (void*)(*env)->{acquire}(env, object, NULL);
  api->ReleaseStatus(api->CreateTensorWithDataAsOrtValue(cpu, data, 16, shape, 1, 1, &tensor));
  (*env)->{release}(env, object, data{mode});
  return tensor;
}}
"""
FILES = {
    "elements.c": SOURCE.format(acquire="GetFloatArrayElements", release="ReleaseFloatArrayElements", mode=", 0"),
    "critical.c": SOURCE.format(
        acquire="GetPrimitiveArrayCritical", release="ReleasePrimitiveArrayCritical", mode=", JNI_ABORT"
    ),
    "string.c": SOURCE.format(acquire="GetStringCritical", release="ReleaseStringCritical", mode=""),
    "commit.c": SOURCE.format(acquire="GetIntArrayElements", release="ReleaseIntArrayElements", mode=", JNI_COMMIT"),
}


@pytest.mark.parametrize("directory", [None, *sorted(Path("/usr/lib/jvm").glob("*/include"))[:1]], ids=str)
def test_release_invalidates_tensor(tmp_path, directory):
    write_files(tmp_path, FILES)
    flags = (f"-isystem{directory}", f"-isystem{directory}/linux") if directory else ()
    report = ortlint.check([tmp_path], settings=ortlint.Settings(root=tmp_path, flags=flags), jobs=1)
    assert {finding.loc.file for finding in report.findings if finding.rule == "dangling-buffer"} == {
        "elements.c",
        "critical.c",
        "string.c",
    }
