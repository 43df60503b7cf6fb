import errno
import json
import os
import pkgutil
import shutil
import sys
from dataclasses import asdict

import pytest

from doctor import InputError
from doctor.read.install import interpreter, observe_environment
from doctor.read.install.interpreter import find_python
from doctor.situation.codec import decode
from doctor.situation.environment import Environment


def first_command(finding):
    return finding.fixes[0].command.split(" -m pip ", 1)[1]


def test_a_healthy_install_has_no_finding(install):
    assert install.findings() == {}


def test_a_pin_that_is_off_is_only_a_warning(install):
    install.torch("2.8.0")
    finding = install.findings()["requirements-unmet"]
    assert (finding.severity, first_command(finding)) == ("warning", "install torch==2.7.0")


def test_requirements_follow_extras_and_markers(install):
    install.package(
        "msgspec", "0.19.0", requires=['tomli; extra == "toml"', 'yaml; extra == "other"', 'old; python_version < "3"']
    )
    install.vllm(requires=["msgspec[toml]"])
    assert [(each.requirer, each.package) for each in install.situation().environment.unmet] == [("msgspec", "tomli")]


def test_a_missing_dependency_is_an_error_where_it_is_imported(install):
    shutil.rmtree(install.site / "msgspec")
    shutil.rmtree(install.site / "msgspec-0.19.0.dist-info")
    assert install.errors() == ["dependency-missing"]
    assert first_command(install.findings()["dependency-missing"]) == "install msgspec"


def test_a_name_that_the_dependency_lacks(install):
    install.package("transformers", "4.40.0", {"transformers/__init__.py": "class PretrainedConfigs: pass\n"})
    finding = install.findings()["dependency-lacks-name"]
    assert finding.evidence[0].text == "vllm.entrypoints.cli.main: from transformers import PretrainedConfig"
    assert first_command(finding) == "install transformers==4.52.4"


def test_a_dependency_too_new_for_an_unbounded_requirement_goes_back_to_the_release_date(install):
    install.imports("from msgspec import (\n    Struct,  # (kept)\n    Raw as R,\n)\n")
    assert "--exclude-newer 2025-06-10" in install.findings()["dependency-lacks-name"].fixes[0].command


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    import absent\nexcept ImportError:\n    pass\n",
        "if TYPE_CHECKING:\n    from msgspec import Absent\n",
        "if current_platform.is_rocm():\n    import absent\n",
        "if current_platform.is_cuda() and other:\n    import absent\n",
        "if not current_platform.is_cuda():\n    import absent\n",
        "if (a or current_platform.is_cuda() or b) and other:\n    import absent\n",
        "if current_platform.is_cuda():\n    pass\nelse:\n    import absent\n",
        '"""Example:\n\nimport absent\n"""\nimport os\n',
        "from msgspec.lazy import Anything\n",
        "from msgspec.starred import Struct\n",
        "import msgspec.lazy.made_at_run_time\n",
        "import hooked\n",
    ],
)
def test_imports_that_may_work_are_no_error(install, source):
    install.write("msgspec/lazy.py", "def __getattr__(name): return 1\n")
    install.write("msgspec/starred.py", "from . import *\nfrom .empty import *\n")
    install.write("msgspec/empty.py", "")
    install.write("hook.pth", "import sys; sys.modules['hooked'] = sys\n")
    install.imports(source)
    assert install.errors() == []


def test_a_package_at_a_wrong_version_gets_less_benefit_of_the_doubt(install):
    install.write(
        "msgspec/__init__.py", "# not from typing import *, nor exec()\ndef decorate(c): setattr(c, 'x', 1)\n"
    )
    install.imports("from msgspec import Absent\n")
    assert install.errors() == []
    install.vllm(requires=["msgspec>=1"])
    assert install.errors() == ["dependency-lacks-name"]


@pytest.mark.parametrize("before", ["", "TYPE_CHECKING or ", "current_platform.is_cuda() and "])
def test_imports_under_a_condition_that_holds_count(install, before):
    install.imports(f"if {before}current_platform.is_cuda_alike():\n    import os\n\n    from msgspec import Absent\n")
    assert install.errors() == ["dependency-lacks-name"]


@pytest.mark.parametrize(("name", "errors"), [("LlamaConfig", []), ("PreTrainedConfig", ["dependency-lacks-name"])])
def test_names_that_transformers_loads_lazily(install, name, errors):
    install.write("transformers/__init__.py", "PretrainedConfig\nsys.modules[__name__] = _LazyModule()\n")
    install.write("transformers/models/__init__.py", "")
    install.write("transformers/models/llama/configuration.py", '# PreTrainedConfig\n__all__ = ["LlamaConfig"]\n')
    install.imports(f"from transformers import {name}\n")
    assert install.errors() == errors


def test_a_config_that_transformers_has_since_gained(install):
    install.imports("import vllm.transformers_utils.ovis\n")
    install.write("vllm/transformers_utils/ovis.py", '\nAutoConfig.register("aimv2", AIMv2Config)\n')
    assert install.errors() == []
    install.write("transformers/models/auto/configuration_auto.py", 'NAMES = [("aimv2", "Aimv2Config")]\n')
    assert first_command(install.findings()["transformers-too-new"]) == "install transformers==4.52.4"


def test_a_requirement_that_is_tested_on_import_is_an_error(install):
    install.package("tokenizers", "0.22.1")
    install.package("transformers", "4.52.4", requires=["tokenizers<0.22,>=0.21"])
    assert install.errors() == []
    install.write("transformers/dependency_versions_check.py", 'pkgs = [\n    "tokenizers",\n]\n')
    assert install.errors() == ["dependency-version-refused"]


@pytest.mark.parametrize(("version", "errors"), [("4.57.6", ["dependency-version-refused"]), ("5.2.0", [])])
def test_the_version_that_vllm_tests_may_be_below_its_requirement(install, version, errors):
    install.imports('\nif Version(version("transformers")) < Version("5.0.0"):\n    raise ImportError("too old")\n')
    install.vllm(requires=["transformers>=5.5.3"])
    install.package("transformers", version)
    assert install.errors() == errors


def test_triton_loads_its_back_ends_and_takes_setuptools_for_granted(install):
    files = {
        "triton/__init__.py": "from . import backends\n",
        "triton/backends/__init__.py": "",
        "triton/backends/nvidia/driver.py": "import setuptools\n",
    }
    install.package("triton", "3.2.0", files)
    assert install.errors() == []
    install.imports("import triton\n")
    assert first_command(install.findings()["dependency-missing"]) == "install setuptools==80.9.0"


@pytest.mark.parametrize("installed", [False, True])
def test_pkg_resources_needs_a_setuptools_that_still_has_it(install, installed):
    if installed:
        install.package("setuptools", "82.0.1", {"setuptools/__init__.py": ""})
    install.write("msgspec/__init__.py", "import pkg_resources\n")
    (error,) = install.errors()
    assert first_command(install.findings()[error]) == "install 'setuptools<82'"


@pytest.mark.parametrize(
    ("name", "argument", "errors"),
    [
        ("LayerRepository", 'layer_name="Norm"', ["kernels-package-too-new"]),
        ("LayerRepository", "version=1", []),
        ("Absent", 'layer_name="Norm"', []),
    ],
)
def test_a_kernels_package_that_refuses_what_transformers_lists(install, name, argument, errors):
    layer = 'raise ValueError("Either a revision or a version must be specified.")'
    install.package("kernels", "0.19.3", {"kernels/__init__.py": "LayerRepository", "kernels/layer/layer.py": layer})
    install.write(
        "transformers/integrations/hub_kernels.py",
        f"\ntry:\n    from kernels import (\n        {name},\n    )\n\n    _KERNEL_MAPPING = {{\n"
        f'        "cuda": LayerRepository(\n            {argument},\n        )\n    }}\n',
    )
    assert install.errors() == []
    install.imports("import transformers.integrations.hub_kernels\n")
    assert install.errors() == errors
    assert [first_command(install.findings()[each]) for each in errors] == ["uninstall -y kernels"] * len(errors)
    install.write("kernels/__init__.py", "from msgspec import Absent, LayerRepository\n")
    assert install.errors() == []


def test_a_starlette_that_dropped_what_fastapi_passes(install):
    install.imports("import fastapi.routing\n")
    install.vllm(requires=["fastapi"])
    router = "super().__init__(\n    routes=routes,\n    on_startup=on_startup,\n)\n"
    install.package("fastapi", "0.115.12", {"fastapi/routing.py": router}, ["starlette<0.47"])
    install.package("starlette", "0.52.1", {"starlette/routing.py": "def __init__(self, routes, on_startup): pass"})
    assert install.errors() == []
    install.package("starlette", "1.0.0", {"starlette/routing.py": "def __init__(self, routes): pass"})
    assert first_command(install.findings()["fastapi-mismatch"]) == "install starlette==0.46.2"


@pytest.mark.parametrize("function", ["_verify_quantization", "_attach_router"])
def test_an_import_inside_a_function_that_every_start_runs(install, function):
    install.imports("import vllm.config\n")
    head = f"class ModelConfig:\n    def {function}(self) -> None:\n"
    for body in (
        "if self.method:\n            import absent",
        "if self.plain:\n            return\n        import absent",
    ):
        install.write("vllm/config.py", f"{head}        {body}\n")
        assert install.errors() == []
    install.write("vllm/config.py", f"{head}        from absent import (\n            Name,\n        )\n")
    assert install.errors() == ["dependency-missing"]


@pytest.mark.parametrize(("version", "errors"), [("4.25.3", []), ("5.29.6", ["protobuf-mismatch"]), ("6.33.5", [])])
def test_a_protobuf_older_than_the_code_generated_for_it(install, version, errors):
    """Before 5.27 it lacks `runtime_version`, and vLLM takes that ImportError for an absent tracer."""
    install.imports("import vllm.tracing\n")
    install.vllm(requires=["protobuf>=6.33.5"])
    install.write("vllm/tracing.py", "try:\n    from opentelemetry.exporter.grpc import A\nexcept ImportError: pass\n")
    install.write("opentelemetry/exporter/grpc.py", "from google.rpc import status_pb2\nA = 1\n")
    install.write("google/rpc/status_pb2.py", "v.ValidateProtobufRuntimeVersion(\n    v.Domain.PUBLIC, 6, 33, 5, '')\n")
    install.package("protobuf", version, {f"google/protobuf/{'runtime_version' if version > '5' else 'text'}.py": ""})
    assert install.errors() == errors


def test_the_standard_library_is_that_of_the_examined_python(install):
    install.imports("import graphlib, of_another_python\n")
    install.write("other.pth", "import sys; sys.stdlib_module_names |= {'of_another_python'}\n")
    assert install.errors() == []
    install.write("other.pth", "import sys; del sys.stdlib_module_names\n")  # as on Python 3.9
    install.imports("import graphlib, os, zlib, sys, absent\n")
    assert [each.module for each in install.situation().environment.broken_imports] == ["absent"]


@pytest.mark.parametrize(("call", "ending"), [("os.open", "msgspec/inner.py"), ("os.listdir", "/msgspec")])
def test_what_could_not_be_read_proves_nothing_and_is_read_again(install, monkeypatch, call, ending):
    install.write("msgspec/__init__.py", "from .inner import *\n")
    install.write("msgspec/inner.py", "class Struct: pass\n")
    install.imports("from msgspec import Absent\n")
    real = pkgutil.resolve_name(call)

    def failing(path, *arguments, **options):
        if str(path).endswith(ending):
            raise OSError(errno.EIO, "Input/output error")
        return real(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(call, failing)
        assert install.errors() == []
    assert install.errors() == ["dependency-lacks-name"]


@pytest.mark.parametrize(
    ("first", "holder", "errors"),
    [
        ("", "class Grammar:", ["dependency-lacks-name"]),
        ("", "def grammar():", []),
        ("from __future__ import annotations", "class Grammar:", []),
    ],
)
def test_a_lazy_module_is_loaded_by_an_annotation_that_is_evaluated(install, first, holder, errors):
    lazy = 'if TYPE_CHECKING:\n    pass\nelse:\n    spec = LazyLoader("spec", globals(), "msgspec")\n'
    install.write("vllm/lazy.py", "class LazyLoader: pass\n")
    install.imports(f"{first}\nfrom vllm.lazy import LazyLoader\n{lazy}{holder}\n    matcher: spec.Absent\n")
    assert install.errors() == errors


def test_a_lost_file_is_mended_by_reinstalling_its_package(install):
    (install.site / "vllm/ops.py").unlink()
    assert first_command(install.findings()["file-damaged"]) == "install vllm==0.9.1 --force-reinstall --no-deps"


def test_flashinfer_parts_of_different_versions(install):
    install.vllm(requires=["flashinfer-python==0.5.3"])
    test = 'raise RuntimeError(f"flashinfer-cubin version ({version}) does not match ")\n'
    install.package("flashinfer-python", "0.5.3", {"flashinfer/jit/env.py": test})
    install.package("flashinfer-jit-cache", "0.5.3+cu129")
    assert install.errors() == []
    install.package("flashinfer-cubin", "0.6.0")
    assert install.errors() == ["flashinfer-version-mismatch"]
    install.write("flashinfer/jit/env.py", test + 'warn("Ignoring incompatible flashinfer-cubin package")\n')
    assert install.findings()["flashinfer-version-mismatch"].severity == "warning"


def test_two_copies_and_two_cuda_families(install):
    install.package("msgspec", "0.18.0", replaces=False)
    install.package("nvidia-cuda-runtime-cu13", "13.0.0", owns=["nvidia/cuda_runtime"])
    findings = install.findings()
    assert "0.18.0 and 0.19.0" in findings["duplicate-package"].title
    assert "install nvidia-cuda-runtime-cu12==12.6.77 " in findings["cuda-families-mixed"].fixes[0].command


def test_an_unbuilt_checkout_on_the_path_hides_the_install(install, tmp_path, monkeypatch):
    shutil.copytree(install.site / "vllm", tmp_path / "checkout/vllm", ignore=shutil.ignore_patterns("*.so"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "checkout"))
    assert install.errors() == ["vllm-shadowed"]


def test_an_editable_install_is_read_where_it_lies(install, tmp_path):
    shutil.move(install.site / "vllm", tmp_path / "checkout/vllm")
    install.write("vllm.pth", f"{tmp_path}/checkout\n")
    install.write("vllm-0.9.1.dist-info/direct_url.json", '{"dir_info": {"editable": true}}')
    (tmp_path / "checkout/vllm/_C.abi3.so").unlink()
    assert install.situation().vllm.doubt == "a build from source"
    assert install.findings()["vllm-extension-missing"].fixes[0].command.endswith(f"-e {tmp_path}/checkout")


@pytest.mark.parametrize(("group", "is_exact"), [("general", True), ("platform", False)])
def test_only_a_platform_plugin_puts_all_release_facts_in_doubt(install, group, is_exact):
    install.write("msgspec-0.19.0.dist-info/entry_points.txt", f"[vllm.{group}_plugins]\nx = msgspec:register\n")
    assert install.situation().vllm.exact == is_exact


def test_the_cache_answers_until_a_file_changes(install, monkeypatch):
    first = install.situation().environment
    with monkeypatch.context() as patch:
        patch.setattr("doctor.read.install.reader.InstallReader", None)
        assert install.situation().environment == first
    install.write("msgspec/__init__.py", "from transformers import Absent\n")
    assert install.errors() == ["dependency-lacks-name"]


@pytest.mark.parametrize("garbage", [b"", b"[1]", b'{"stamps": {}, "value": {"python": 3}}', b"\xff"])
def test_a_damaged_cache_is_passed_over(install, tmp_path, garbage):
    first = install.situation().environment
    (entry,) = (tmp_path / "cache/vllm-doctor").iterdir()
    entry.write_bytes(garbage)
    assert install.situation().environment == first


def test_a_home_that_cannot_be_written(install, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert install.findings() == {}


def test_a_full_disk_leaves_no_file_behind(install, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.write_text", lambda path, _: (path.touch(), open("/dev/full", "wb", 0).write(b"x")))  # noqa: PTH123, SIM115
        assert install.findings() == {}
    assert not list((tmp_path / "cache/vllm-doctor").iterdir())


def test_an_environment_survives_json(install):
    install.torch("2.6.0")
    install.kernels.write_bytes(b"")
    environment = install.situation().environment
    assert decode(Environment, json.loads(json.dumps(asdict(environment)))) == environment


def test_a_python_that_hangs(install, monkeypatch):
    monkeypatch.setattr(interpreter, "PYTHON_SECONDS", 0.3)
    install.write("hang.pth", "import time; time.sleep(600)\n")
    environment, vllm = observe_environment(install.python)
    assert vllm is None
    assert environment.failure.endswith("did not answer in time")


@pytest.mark.parametrize("path", ["/no/such/python", shutil.which("true"), __file__])
def test_what_is_not_a_python_is_refused(path):
    with pytest.raises(InputError, match="Python"):
        observe_environment(path)


@pytest.mark.parametrize("header", ["#!{}\n", "#!/bin/sh\n'''exec' '{}' \"$0\" \"$@\"\n' '''\n"])
def test_the_default_python_owns_the_vllm_command(install, tmp_path, header):
    script = tmp_path / "vllm"
    script.write_text(header.format(install.python))
    script.chmod(0o755)
    assert find_python(None, {"PATH": str(tmp_path), "VIRTUAL_ENV": sys.prefix}) == install.python


def test_otherwise_it_is_the_active_one(install):
    assert find_python(None, {"PATH": "/nowhere", "VIRTUAL_ENV": str(install.root)}) == install.python


def test_what_the_default_renderer_imports_is_needed(install):
    install.write("vllm/renderers/hf.py", "import jinja2\n")
    assert install.errors() == ["dependency-missing"]
