"""NVRTC compiles every kernel, which needs no GPU."""

import pytest

import typedtensor as tt
from declarations import OPERATIONS
from typedtensor._native import cuda
from typedtensor.cuda import _toolkit

PROGRAMS = cuda.programs()
BATCH = 100
ON_THE_GPU = """
    arithmetic attention compare convert convolution creation distance embedding fused index losses
    masks matmul moments normalise pooling random ranges reduce resample scan softmax sort
    statistics
"""


def compile_together(programs, capability):
    source = "".join(
        f"#undef TT_ENTRY\n#define TT_ENTRY entry_{i}_\n{text}"
        for i, (_, _, text) in enumerate(programs)
    )
    image = cuda.compile(source, _toolkit.options_for(capability))
    assert all(f"entry_{i}_".encode() in image for i in range(len(programs)))


@pytest.mark.parametrize("first", range(0, len(PROGRAMS), BATCH))
def test_every_kernel_in_every_dtype_for_sm_90(first):
    compile_together(PROGRAMS[first : first + BATCH], 90)


def test_every_kernel_for_sm_80():
    """In one dtype each: bfloat16 where it can, since only its rounding asks which GPU it is on."""
    chosen = {each[0]: each for each in sorted(PROGRAMS, key=lambda each: each[1] == "bfloat16")}
    compile_together(list(chosen.values()), 80)


@pytest.mark.parametrize("topic", ON_THE_GPU.split())
def test_every_operation_has_a_kernel(topic):
    from codegen.headers import kernel_devices

    members = [each for each in OPERATIONS if each.topic == topic]
    assert members
    # `pad`, `pdist` and the norms' gradients take these short cuts only on the CPU.
    short_cuts = {"pad_rows", "standardised_plane_sums", "above_diagonal", "placed_above_diagonal"}
    assert {each.name for each in members if kernel_devices(each) == ["cpu"]} <= short_cuts


def test_a_mistake_gives_the_compilers_words():
    with pytest.raises(RuntimeError, match=r'"nonesuch" is undefined'):
        cuda.compile("__global__ void f() { nonesuch(); }", _toolkit.options_for(90))


def test_a_card_newer_than_nvrtc_gets_ptx():
    newest = max(cuda.compiler_targets())
    image = cuda.compile(PROGRAMS[0][2], _toolkit.options_for(newest + 10))
    assert f".target sm_{newest}".encode() in image and b".entry entry(" in image
    assert image.endswith(b"\0")


@pytest.mark.parametrize(
    ("expression", "instruction"), [("scalar_abs<int>({})", b"abs.s32"), ("{} >> 31", b"shr.s32")]
)
def test_nvrtc_does_not_take_a_square_to_be_positive(expression, instruction):
    from codegen import loops

    used = [each for each in OPERATIONS if each.identifier in ("mul", "abs")]
    source = f"""{loops.includes(used)}namespace tt::math {{
        {"".join(map(loops.scalar_function, used))}
        __global__ void f(int* x) {{ *x = {expression.format("scalar_mul<int>(*x, *x)")}; }} }}"""
    assert instruction in cuda.compile(source, [*_toolkit.OPTIONS, "-arch=compute_90"])


class TestCache:
    program = PROGRAMS[0][2]

    @pytest.fixture
    def compiled(self, tmp_path, monkeypatch):
        calls, compile = [], cuda.compile
        monkeypatch.setenv("TYPEDTENSOR_CACHE", str(tmp_path))
        monkeypatch.setattr(cuda, "compile", lambda *given: calls.append(given) or compile(*given))
        return calls

    def test_compiles_once_for_each_architecture(self, compiled):
        images = [_toolkit.image_of(self.program, capability) for capability in (80, 90, 80)]
        assert images[0] == images[2] != images[1]
        assert len(compiled) == 2

    def test_a_damaged_file_is_replaced(self, compiled):
        image = _toolkit.image_of(self.program, 90)
        (path,) = _toolkit.cache_folder().iterdir()
        path.write_bytes(path.read_bytes()[:-1])
        assert [_toolkit.image_of(self.program, 90) for _ in range(2)] == [image, image]
        assert len(compiled) == 2

    def test_a_folder_that_cannot_be_made_costs_only_time(self, compiled, tmp_path):
        (tmp_path / "cuda").touch()
        assert _toolkit.image_of(self.program, 90).startswith(b"\x7fELF")

    def test_a_changed_header_changes_the_key(self, monkeypatch):
        before = _toolkit.fingerprint(self.program)
        monkeypatch.setitem(_toolkit._headers(), "core/numbers.h", "changed")
        assert _toolkit.fingerprint(self.program) != before


def test_a_missing_library_is_named(monkeypatch):
    from cuda import pathfinder

    def missing(name):
        raise pathfinder.DynamicLibNotFoundError(name)

    monkeypatch.setattr(pathfinder, "load_nvidia_dynamic_lib", missing)
    with pytest.raises(tt.DeviceError, match=r"library cublas.*\.\[cuda\]"):
        _toolkit.library_path("cublas")
