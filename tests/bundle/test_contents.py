from importlib.util import find_spec
from pathlib import Path

import pytest

from app.export.formats import FORMATS
from contents import is_used, own_data, own_modules


@pytest.mark.parametrize(
    "name",
    [
        "PySide6/Qt/plugins/platforms/libqxcb.so",
        "PySide6/Qt/plugins/platforms/libqwayland.so",
        "PySide6/plugins/platforms/qwindows.dll",
        "PySide6/plugins/iconengines/qsvgicon.dll",
        "onnxruntime/capi/onnxruntime_pybind11_state.pyd",
        "_sounddevice_data/portaudio-binaries/libportaudio64bit.dll",
    ],
)
def test_what_the_app_loads_stays(name):
    assert is_used(name)


@pytest.mark.parametrize(
    "name",
    [
        "PySide6/Qt/plugins/platforms/libqvnc.so",
        "PySide6/plugins/tls/qopensslbackend.dll",
        "PySide6/Qt/translations/qt_de.qm",
        "PySide6/translations/qt_de.qm",
        "onnxruntime/capi/libonnxruntime_providers_cuda.so",
        "onnxruntime/capi/onnxruntime_providers_tensorrt.dll",
        "arenet_gaze_tracker-0.2.0.dist-info/direct_url.json",
    ],
)
def test_what_it_never_loads_is_left_out(name):
    assert not is_used(name)


def test_modules_that_are_imported_by_name_are_listed_and_training_is_not():
    modules = set(own_modules())
    assert {each.module for each in FORMATS} <= modules
    assert all(map(find_spec, modules))
    assert not [module for module in modules if module.startswith("training")]


def test_the_data_is_the_models_and_templates_without_code():
    names = {Path(entry.name).as_posix() for entry in own_data()}
    assert {"assets/arenet.onnx", "assets/mediapipe/face_mesh.tflite", "app/export/report/page.html"} <= names
    assert not [name for name in names if name.endswith((".py", ".pyc"))]
