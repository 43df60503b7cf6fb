"""The `staged` fixture: an environment in which the miniature vLLM runs on the tests' own torch."""

import shutil
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

MODULES = (
    *("envs", "config", "platforms", "engine/arg_utils", "entrypoints/cli/main", "entrypoints/cli/serve"),
    *("distributed/parallel_state", "model_executor/models/registry", "model_executor/model_loader/base_loader"),
    *("model_executor/model_loader/default_loader", "v1/core/kv_cache_utils", "v1/engine/core"),
    *("v1/engine/core_client", "v1/executor/abstract", "v1/worker/worker_base"),
)
# As vLLM's answers on a machine without a network or nvcc.
FLASHINFER = """import os
IS_USABLE = os.getenv("VLLM_HAS_FLASHINFER_CUBIN") == "1"
def has_nvidia_artifactory(): return False
"""


@pytest.fixture(scope="session")
def staged(tmp_path_factory):
    """The path of its Python."""
    if not find_spec("torch"):
        pytest.skip("needs a real torch")
    root = tmp_path_factory.mktemp("staged")
    venv.create(root, symlinks=True)
    site = next(root.glob("lib/*/site-packages"))
    (site / "tests.pth").write_text(str(Path(find_spec("torch").origin).parents[1]))
    for module in MODULES:
        file = site / "vllm" / f"{module}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("from vllm.mini import *\n")
    (site / "vllm/utils").mkdir()
    (site / "vllm/utils/flashinfer.py").write_text(FLASHINFER)
    (site / "vllm/utils/deep_gemm.py").write_text("def _deep_gemm_nvcc_path(): return None\n")
    (site / "vllm/__init__.py").touch()
    shutil.copy(Path(__file__).with_name("mini_vllm.py"), site / "vllm/mini.py")
    return str(root / "bin/python")
