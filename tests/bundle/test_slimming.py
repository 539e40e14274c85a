import ctypes
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import scipy

from layout import BuildError
from slimming import SCIPYS_BLAS, is_replaced, write_forwarder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only the Linux bundle is slimmed")


@pytest.fixture
def blas(tmp_path):
    """SciPy's own OpenBLAS, in a folder below the test's."""
    (tmp_path / "scipy.libs").symlink_to(Path(scipy.__file__).parents[1] / "scipy.libs")
    [path] = tmp_path.glob(SCIPYS_BLAS)
    return path


def run_python(code):
    """In a new process, which has loaded no library yet."""
    return subprocess.run([sys.executable, "-c", f"from ctypes import *; {code}"], capture_output=True, text=True)


def test_a_call_goes_on_to_the_other_library_with_its_arguments(tmp_path, blas):
    path = tmp_path / "libforward.so"
    write_forwarder(path, {"cblas_idamax": "scipy_cblas_idamax"}, blas)
    done = run_python(f"print(CDLL({str(path)!r}).cblas_idamax(4, (c_double * 4)(1, 2, -9, 3), 1))")
    assert done.stdout == "2\n"


def test_a_function_that_the_other_library_lacks_stops_the_build(tmp_path, blas):
    with pytest.raises(BuildError, match="needs: scipy_nothing$"):
        write_forwarder(tmp_path / "libforward.so", {"dgesv_": "scipy_dgesv_", "nothing": "scipy_nothing"}, blas)


def test_a_hollow_library_loads_and_a_call_to_it_stops_the_program(tmp_path):
    path = tmp_path / "libhollow.so"
    write_forwarder(path, {"encode": "abort"})
    assert hasattr(ctypes.CDLL(path), "encode")
    assert run_python(f"CDLL({str(path)!r}).encode()").returncode == -signal.SIGABRT


def test_only_what_is_gone_loses_its_licence():
    assert is_replaced("av.libs/libx265-e97ca3f7.so.224")
    assert not is_replaced("av.libs/libx265-e97ca3f7.dll")
    assert not is_replaced("av.libs/libx264-3d1f6fe9.so.165")
