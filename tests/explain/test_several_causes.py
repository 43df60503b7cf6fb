"""A line that has several causes is answered by what it shows, and a fragment by its words."""

import pytest
from stand_ins.logs import top

from doctor.explain import explain_text


def first_three(log):
    return " ".join(f"{fix.text} {fix.command}" for fix in top(log).fixes[:3])


@pytest.mark.parametrize(
    ("error", "first"),
    [
        ("ValueError: There is no module or parameter named 'x' in TransformersForCausalLM", "has just come out"),
        ("ValueError: There is no module or parameter named 'lm_head' in FooForCausalLM", "ties its embeddings"),
        ("ValueError: There is no module or parameter named 'score' in FooForCausalLM", "--runner pooling"),
        ("KeyError: 'mtp.layers.0.mlp.experts.w2_weight'", "--speculative-config"),
        ("KeyError: 'language_model.layers.0.input_layernorm.weight'", "other prefixes"),
        ("KeyError: 'blocks.0.attn.qkv.weight'", "encoder is stored plain"),
        ("ValueError: Following weights were not initialized from checkpoint: {'a.weight_scale'}", "no scales"),
        ("RuntimeError: Cannot find any model weights with `a/b-GGUF`", "GGUF"),
        ("RuntimeError: FlashAttention only support fp16 and bf16 data type", "--dtype bfloat16"),
        ("RuntimeError: \"fill\" not implemented for 'Float8_e4m3fn'", "no FP8"),
        ("ValueError: Unknown quantization method: . Must be one of ['awq']", "MLX"),
        ("ValueError: Cannot find any of ['bits'] in the model's quantization config.", "lacks 'bits'"),
        ("HFValidationError: Repo id must use alphanumeric chars: 'qwen2.5:7b'.", "Ollama"),
        ("HFValidationError: Repo id must be in the form 'repo_name': 's3://a/b'.", "runai_streamer"),
        ("api_server.py: error: unrecognized arguments: serve a/b", "Leave out `serve`"),
        ("a.py: error: argument --limit-mm-per-prompt: invalid nullable_kvs value: '{\"image\": 2}'", "image=2"),
        ("TypeError: Invalid type of HuggingFace processor.", "Upgrade transformers"),
        ("ValueError: is greater than the derived max_model_len (sliding_window=4096", "--disable-sliding-window"),
        ("RuntimeError: self and mat2 must have the same dtype, but got Half and Byte", "Quantized weights"),
        ("pydantic_core._pydantic_core.ValidationError: 1 validation error for ModelConfig", "the next line"),
        ("ValueError: default chat template is no longer allowed", "no chat template"),
        ("UnicodeDecodeError: 'utf-8' codec can't decode byte 0x80 in position 6", "not UTF-8"),
        ("ssl.SSLError: [SSL] PEM lib (_ssl.c:3900)", "--ssl-certfile"),
        ("ZeroDivisionError: division by zero", "size of 0"),
        ("ValueError: Duplicate layer name: a.attn", "`prefix`"),
        ("AttributeError: 'QKVParallelLinear' object has no attribute 'frob'", "another quantization"),
        ("AttributeError: 'LLMEngine' object has no attribute 'model_executor'", "which the newest release has"),
        ("frob_size must be positive, got -1", "such a value"),
        ("Input should be 'auto' or 'half' [type=literal_error, input_value='fp8']", "auto, half"),
        ("RuntimeError: NVFP4 weight + INT8/FP8 activation is not supported.", "VLLM_MARLIN_INPUT_DTYPE"),
        ("ValueError: Sparsity support has been removed from compressed-tensors.", "without sparsity"),
        ("ValueError: Currently, speculative decoding is not supported with async scheduling.", "--async-scheduling"),
        ("ValueError: weights were not initialized from checkpoint: {'a.weight', 'a.3.enorm.weight'}", "MTP layer"),
        ("ValueError: Model architectures ['MiniCPM3Model'] are not supported for now.", "MiniCPM3ForCausalLM"),
        ("Total number of attention heads (12) must be divisible by tensor parallel size (8).", "size to 4."),
        ("ValueError: size must contain 'shortest_edge' and 'longest_edge' keys.", "preprocessor_config.json"),
        ("RuntimeError: Failed to launch model, detail: [address=0.0.0.0:1, pid=2] 'frob'", "Upgrade Xinference"),
        ("OSError: Could not locate modeling_frob.py inside a/b.", "copy the file"),
        ("LocalTokenNotFoundError: Token is required (`token=True`), but no token found.", "Set HF_TOKEN"),
        ("RuntimeError: JIT compilation is disabled via FLASHINFER_DISABLE_JIT", "Unset FLASHINFER_DISABLE_JIT"),
        ("ValueError: `num_hidden_layers` (2) must be equal to the number of layer types (28)", "pruned"),
        ("ValueError: Async scheduling is not yet compatible with pipeline_parallel_size > 1.", "async scheduling off"),
        ("RuntimeError: UR error", "XPU image"),
        ("Could not run '_C::f' with arguments from the 'CUDA' backend. Only available for these: [A, B]", "build"),
        ('a/b.py", line 1, in f\n  raise ValueError("Either a revision or a version must be specified.")', "kernels"),
        ("KeyError: 'RANK'", "torchrun"),
        ("ValueError: environment variable MASTER_ADDR expected, but not set", "sets MASTER_ADDR"),
        ("RuntimeError: asyncio.run() cannot be called from a running event loop", "its own process"),
        ("pydantic.errors.PydanticUserError: `A` is not fully defined", "pydantic=="),
        ("SyntaxError: invalid syntax", "later Python"),
        ('exec: "python3": executable file not found in $PATH: unknown', "link into /root"),
        ("KeyError: 'layers.0.mlp.down_proj.activation_scale'", "Mistral's FP8"),
        ("Error: This library is using a deployment target (0x2) that is not supported on this OS.", "later macOS"),
        ("ERROR ||NEURON_CC_WRAPPER||: Failed compilation with ['neuronx-cc']", "Neuron's compiler"),
        ("vllm: error: unrecognized arguments: --enable-reasoning --reasoning-parser a", "which only vLLM 0.7.1"),
        ("ptxas-blackwell fatal : Value 'sm_110a' is not defined for option 'gpu-name'", "TRITON_PTXAS_BLACKWELL_PATH"),
        ("ImportError: /lib64/libstdc++.so.6: version `CXXABI_1.3.15' not found", "ahead of the system's"),
        ("PermissionError: Permission denied: '/v/site-packages/flashinfer_cubin/cubins/a'", "FlashInfer writes"),
        ("RuntimeError: SUSPECT REMOTE ERROR", "another card"),
        ("ValueError: Your currently installed version of Keras is Keras 3, but this is not yet supported", "Keep it"),
        ("httpx.InvalidURL: Invalid port: ':1'", "no_proxy"),
        ("TypeError: LLM.__init__() got multiple values for argument 'model'", "model is given twice"),
        ("TypeError: FooForCausalLM.forward() got an unexpected keyword argument 'a'", "registers it"),
        ("AssertionError: Current vLLM config is not set.", "outside an engine"),
        ("AttributeError: 'list' object has no attribute 'keys'", "on the tokenizer"),
        ("TypeError: '<' not supported between instances of 'NoneType' and 'int'", "a bug of its own"),
        ("ImportError: cannot import name 'StrEnum' from 'enum' (/usr/lib/python3.10/enum.py)", "Python 3.12"),
        ("ImportError: cannot import name 'LlamaFlashAttention2' from 'transformers.models'", "Go back"),
        ("KeyError: 'auto_map'", "auto_map is a key of config.json"),
        ("TypeError: init_app_state() takes 3 positional arguments but 4 were given", "for another release"),
        ("argparse.ArgumentError: frob", "Give the doctor the whole log"),
        ("vllm: error: unrecognized arguments: --enable-cors", "Remove --enable-cors"),
        ("vllm: error: unrecognized arguments: --enable-ep-moe", "Remove --enable-ep-moe"),
        ("vllm: error: unrecognized arguments: --enable-metrics", "Remove --enable-metrics"),
        ("vllm: error: unrecognized arguments: --enable-lroa", "Write --enable-lora"),
        ("vllm serve a.gguf\nKeyError: 'model.layers.0.frob.weight'", "llama.cpp"),
        ("RuntimeError: NCCL Error 3: internal error", "NCCL_DEBUG=INFO"),
        ("failed (exitcode: -11) local_rank: 0 (pid: 1) of binary: python", "no other CUDA"),
        ("modelscope.hub.errors.FileIntegrityError: File a integrity check failed", "Download the model first"),
        ('ValueError: Loading lora ["a failed: No adapter found for /b"]', "without the brackets"),
        ("ValueError: CPU backend only supports V1.", "falls back"),
        ("ValueError: Model architectures ['FooForSequenceClassification'] are not supported for now.", "pooling"),
        ("TypeError: AsyncEngineArgs.__init__() got an unexpected keyword argument 'tool-call-parser'", "an option of"),
        ("TypeError: EngineArgs.__init__() got an unexpected keyword argument 'frob'", "Remove the argument"),
        ("RuntimeError: the GGUF scales are odd", "llama.cpp"),
        ("KeyError: 'qwen3'", "is a model type"),
        ("KeyError: 'factor'", "factor is a key of its RoPE settings"),
    ],
)
def test_the_line_chooses_the_first_fix(error, first):
    assert first in top(error).fixes[0].text


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("OSError: We couldn't connect to 'https://huggingface.co' to load this file", "local folder"),
        ("ValueError: Couldn't instantiate the backend tokenizer from one of:", "sentencepiece"),
        ("vllm: error: unrecognized arguments: --max-model-len 4096", "two items"),
        ("vllm: error: unrecognized arguments: --config", "upgrade vLLM"),
        ("NotImplementedError: Unsupported speculative method: 'mtp'", "upgrade vLLM"),
        ("AttributeError: 'LLMEngine' object has no attribute 'model_executor'", "VLLM_ENABLE_V1_MULTIPROCESSING=0"),
        ("assert param_data.shape == loaded_weight.shape", "16-bit"),
    ],
)
def test_the_other_common_cause_is_among_the_first_fixes(error, advice):
    assert advice in first_three(error)


def test_a_range_of_old_releases_gets_its_newest():
    error = "ImportError: vllm>=0.4.3,<=0.6.2 is required for a normal functioning of this module, but found vllm==0.7"
    assert "vllm==0.6.2" in top(error).fixes[0].command


def test_like_words_in_an_unrelated_file_are_not_the_origin():
    frame = '  File "/v/site-packages/vllm/config.py", line 560, in _verify_args\n    raise NotImplementedError(\n'
    finding = top(f"{frame}NotImplementedError: Pipeline parallelism is not supported yet.")
    assert finding.id == "unknown-error"
    assert "--pipeline-parallel-size" in finding.fixes[0].text


def test_a_models_name_gives_an_error_no_category():
    assert top("RuntimeError: frob in '/models/Foo-NVFP4/x'").category == "unknown"


def test_an_annotated_assignment_is_no_exception():
    log = 'File "/v/a.py", line 1, in f\nself.comm: Comm = g(\nFile "/v/a.py", line 2, in g\nRuntimeError: frob'
    assert top(log).evidence[0].text == "RuntimeError: frob"


def test_shapes_that_disagree_under_a_forced_quantization_get_it_dropped():
    launch = "INFO 01-01 00:00:00 [a.py:1] non-default args: {'model': 'a/b', 'quantization': 'fp8'}\n"
    error = "RuntimeError: split_with_sizes expects split_sizes to sum exactly to 7168"
    assert top(launch + error).fixes[0].command == "vllm serve a/b"


def test_an_architecture_that_every_release_has_is_not_called_absent():
    finding = top("ValueError: Model architectures ['LlamaForCausalLM'] are not supported for now.")
    assert finding.title == "This vLLM did not load LlamaForCausalLM"


@pytest.mark.parametrize("name", ["VllmConfig", "ModelConfig", "LoRAConfig"])
def test_a_class_of_vllms_settings_is_not_the_models_config(name):
    error = f"AttributeError: '{name}' object has no attribute 'frob'"
    assert top(error).id == "unknown-error"
    assert "config.json" not in first_three(error)
    assert top(error.replace(name, "Qwen2Config")).id == "config-attribute-missing"


@pytest.mark.parametrize(
    "fragment",
    ["The size of tensor a (4) must match the size of", "list index out of range", "assert self.frob is not None"],
)
def test_a_fragment_without_its_exception_is_answered(fragment):
    assert top(fragment).evidence[0].text == fragment
    assert top(fragment).fixes


@pytest.mark.parametrize("text", ["hello there", "x = weights[0]", "INFO 01-01 00:00:00 [a.py:1] a size mismatch"])
def test_other_short_text_is_no_failure(text):
    assert explain_text(text).findings == ()


def test_an_error_of_a_known_area_gets_that_areas_advice_once():
    said = first_three("RuntimeError: the NVFP4 scales are odd")
    assert said.count("Serve another") == said.count("upgrade vLLM") == 1


def test_an_error_that_shows_nothing_gets_no_guess():
    assert [fix.text[:29] for fix in top("RuntimeError: frob").fixes] == ["Give the doctor the whole log"]


def test_pythons_own_message_is_not_traced_to_a_like_one_of_vllms():
    assert top("ValueError: max() arg is an empty sequence").id == "unknown-error"


def test_a_cut_off_traceback_still_gets_the_workaround_of_its_frames():
    frame = '  File "/v/site-packages/vllm/v1/spec_decode/eagle.py", line 1, in dummy_run\n    self.model('
    finding = top(f"Traceback (most recent call last):\n{frame}")
    assert finding.id == "traceback-cut-off"
    assert "speculative" in finding.fixes[1].text
