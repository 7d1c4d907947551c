"""Hooks on tensors, nodes and modules, and the graph as `grad_fn` shows it."""

import copy
import gc
import pickle
import weakref

import pytest

import typedtensor as tt
from both import as_in_pytorch, filled, wave

pytestmark = pytest.mark.filterwarnings("ignore:.*backward hook")


@as_in_pytorch
def test_tensor_hooks_see_the_whole_gradient_and_chain(lib):
    x, seen = wave(lib, 3), []
    y = x * 2
    y.retain_grad()
    y.register_hook(lambda grad: grad * 10)
    y.register_hook(seen.append)
    y.register_hook(lambda grad: grad * 0).remove()
    x.register_hook(lambda grad: grad.clamp(max=50))
    (y * y + y).sum().backward()
    return seen, x.grad, y.grad, y.retains_grad, x.retains_grad


@as_in_pytorch
def test_hooks_run_in_grad_and_in_second_derivatives(lib):
    x = wave(lib, 3)
    y = x**3
    y.register_hook(lambda grad: grad * 2)
    x.register_hook(lambda grad: grad + 1)
    (first,) = lib.autograd.grad((y * x).sum(), x, create_graph=True)
    return first, lib.autograd.grad(first.sum(), x), x.grad


@as_in_pytorch
def test_a_hook_belongs_to_one_output_and_to_the_value_before_a_write(lib):
    x, seen = wave(lib, 4), []
    a, b = (x * 1).split(2)
    b.register_hook(seen.append)
    y = x * 3
    y.register_hook(seen.append)
    y.mul_(5)
    ((a * 2).sum() + (b * 7).sum() + y.sum()).backward()
    return seen, x.grad


@as_in_pytorch
def test_hooks_on_rows_that_a_loop_reads(lib):
    x, seen = wave(lib, 3, 2), []
    rows = [x[i] for i in range(3)]
    rows[1].register_hook(lambda grad: grad * 5)
    rows[0].grad_fn.register_hook(lambda of_inputs, of_outputs: seen.append(of_inputs))
    sum(row.sum() for row in rows).backward()
    return seen, x.grad


@as_in_pytorch
def test_each_parameter_is_ready_as_soon_as_its_layer_has_run(lib):
    first, second, order = wave(lib, 2), wave(lib, 2), []
    for name, leaf in (("first", first), ("second", second)):
        leaf.register_post_accumulate_grad_hook(
            lambda leaf, name=name: order.append((name, leaf.grad.clone()))
        )
    for _ in range(2):
        hidden = first.exp()
        hidden.register_hook(lambda grad: order.append("hidden"))
        (hidden.sin() * second * second).sum().backward()
    (first * second).sum().backward(inputs=[second])
    lib.autograd.grad((first * second).sum(), first)
    return order


@as_in_pytorch
def test_an_optimiser_can_step_inside_backward(lib):
    model = filled(lib, lib.nn.Sequential(lib.nn.Linear(3, 3), lib.nn.Tanh(), lib.nn.Linear(3, 1)))

    def step(parameter):
        parameter.sub_(parameter.grad * 0.1)
        parameter.grad = None

    for parameter in model.parameters():
        parameter.register_post_accumulate_grad_hook(step)
    for _ in range(2):
        model(wave(lib, 2, 3)).sum().backward()
    return list(model.parameters())


@as_in_pytorch
def test_hooks_follow_a_parameter_that_is_cast(lib):
    layer, seen = filled(lib, lib.nn.Linear(2, 1)), []
    layer.weight.register_hook(seen.append)
    layer.weight.register_post_accumulate_grad_hook(lambda leaf: seen.append(leaf.grad))
    layer.double()(wave(lib, 2).double()).sum().backward()
    return seen


@as_in_pytorch
def test_the_graph_can_be_walked(lib):
    x = wave(lib, 2)
    y = x.exp()
    node = (y * y).sum().grad_fn
    product = node.next_functions[0][0]
    (left, _), (right, output) = product.next_functions
    leaf = left.next_functions[0][0]
    names = [type(each).__name__ for each in (node, product, left, leaf)]
    return names, left is right is y.grad_fn, output, leaf.variable is x, x.grad_fn, left.name()


@as_in_pytorch
def test_node_hooks(lib):
    x, w, seen = wave(lib, 2), wave(lib, 2), []
    y = x * w
    y.grad_fn.register_prehook(lambda grads: (grads[0] * 2,))
    y.grad_fn.register_hook(lambda inputs, outputs: (inputs[0] + outputs[0], None))
    leaf = y.grad_fn.next_functions[0][0]
    leaf.register_hook(lambda *_: seen.append(x.grad.clone()))
    y.sum().backward()
    return x.grad, w.grad, seen


def test_a_result_prints_its_node():
    x = tt.ones(1, requires_grad=True)
    assert repr(x * 2).endswith("grad_fn=<MulBackward0>)")
    assert repr(x).endswith("requires_grad=True)")


def test_a_hook_gets_the_names_of_its_tensor():
    x, seen = tt.ones(2, 3, names=("row", "column"), requires_grad=True), []
    y = x * 2
    y.register_hook(lambda grad: seen.append(grad.sum("row").names))
    y.rename(None).sum().backward()
    assert seen == [("column",)]


@pytest.mark.parametrize(
    ("hook", "error"),
    [
        (lambda grad: grad[:1], tt.ShapeError),
        (lambda grad: grad.double(), tt.DTypeError),
        (lambda grad: grad.to("meta"), tt.DeviceError),
        (lambda grad: grad.to_sparse(), tt.LayoutError),
        (lambda grad: 1.0, TypeError),
        (lambda grad: 1 / 0, ZeroDivisionError),
    ],
)
def test_a_bad_hook_fails_the_pass(hook, error):
    x = tt.ones(2, requires_grad=True)
    y = x * 2
    y.register_hook(hook)
    with pytest.raises(error):
        y.sum().backward()
    assert x.grad is None


def test_a_hook_that_writes_in_place_changes_only_its_own_gradient():
    x, w, seed = tt.ones(2, requires_grad=True), tt.ones(2, requires_grad=True), tt.ones(2)
    x.register_hook(lambda grad: grad.mul_(5))
    (x + w).backward(seed)
    assert (x.grad.tolist(), w.grad.tolist(), seed.tolist()) == ([5, 5], [1, 1], [1, 1])


def test_hooks_need_a_gradient():
    with pytest.raises(tt.GradientError, match="requires_grad"):
        tt.ones(1).register_hook(print)
    with pytest.raises(tt.GradientError, match="only a leaf"):
        (tt.ones(1, requires_grad=True) * 2).register_post_accumulate_grad_hook(print)


def test_a_node_whose_gradients_a_hook_drops_does_not_run():
    x = tt.ones(2, requires_grad=True)
    y = x[:1].view(1, 1)
    y.grad_fn.register_prehook(lambda grads: (None,))
    y.sum().backward()
    assert x.grad is None


@pytest.mark.parametrize("is_leaf", [False, True])
def test_a_hook_that_holds_its_tensor_is_collected(is_leaf):
    def make():
        x = tt.ones(1, requires_grad=True)
        y = x if is_leaf else x * 2
        y.register_hook(lambda grad: grad * y)
        return weakref.ref(y)

    alive = make()
    gc.collect()
    assert alive() is None


def test_callbacks_run_once_after_the_outermost_pass():
    x, inner, seen = tt.ones(1, requires_grad=True), tt.ones(1, requires_grad=True), []
    inner.register_hook(lambda _: tt.autograd.queue_callback(lambda: seen.append(x.grad.item())))
    nested = inner * 2
    x.register_hook(lambda _: nested.backward())
    (x * 3).backward()
    assert seen == [3]
    with pytest.raises(tt.GradientError, match="during a backward pass"):
        tt.autograd.queue_callback(print)


@as_in_pytorch
@pytest.mark.parametrize("input_has_gradient", [False, True])
def test_full_backward_hooks_of_a_module(lib, input_has_gradient):
    class Pair(lib.nn.Linear):
        def forward(self, x, scale, y):
            return super().forward(x) * scale, "text", y * x

    layer, seen = filled(lib, Pair(2, 2)), []
    layer.register_full_backward_pre_hook(lambda _, grads: (grads[0] * 2, *grads[1:]))
    layer.register_full_backward_hook(lambda module, *grads: seen.append((module is layer, grads)))
    if input_has_gradient:
        layer.register_full_backward_hook(lambda _, grads, __: (grads[0] * 3, *grads[1:]))
    x = wave(lib, 2, requires_grad=input_has_gradient)
    layer(x, 2.0, 3.0)[0].sum().backward()
    with lib.no_grad():
        layer(x, 2.0, x)
    return seen, x.grad, layer.weight.grad


@as_in_pytorch
def test_the_older_backward_hook_guides_a_relu(lib):
    relu, x = lib.nn.ReLU(), wave(lib, 6)
    relu.register_backward_hook(lambda _, grads, __: (grads[0].clamp(min=0),))
    (relu(x) * wave(lib, 6).detach().flip(0)).sum().backward()
    return x.grad


def test_a_module_from_a_pickle_without_backward_hooks_takes_them():
    layer = tt.nn.Linear(1, 1)
    del vars(layer)["_backward_hooks"], vars(layer)["_backward_pre_hooks"]
    layer, seen = pickle.loads(pickle.dumps(layer)), []
    copy.copy(layer)(tt.ones(1))
    with layer.register_full_backward_hook(lambda *args: seen.append(args)):
        layer(tt.ones(1)).backward()
    layer(tt.ones(1)).backward()
    assert len(seen) == 1


@as_in_pytorch
def test_saved_tensors_go_through_hooks(lib):
    class Square(lib.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, grad):
            return 2 * ctx.saved_tensors[0] * grad

    x, w = wave(lib, 2, 2), wave(lib, 2, 2)
    # Rounding what is saved shows in the gradient.
    with lib.autograd.graph.saved_tensors_hooks(lambda t: (t * 2).round(), lambda t: t / 2):
        y = Square.apply(x).exp() @ w
    with lib.autograd.graph.save_on_cpu():
        z = y.sin().sum()
    first = lib.autograd.grad(z, (x, w), create_graph=True)
    return first, lib.autograd.grad(first[0].sum(), w)


@pytest.mark.parametrize("unpack", [lambda t: t[:1], lambda t: t.double(), lambda t: None])
def test_an_unpacked_tensor_must_be_like_the_packed_one(unpack):
    with tt.autograd.graph.saved_tensors_hooks(lambda t: t, unpack):
        y = tt.ones(2, requires_grad=True).exp()
    with pytest.raises(TypeError, match=r"got back|must return a tensor"):
        y.sum().backward()


@as_in_pytorch
@pytest.mark.parametrize("of_view", [False, True])
def test_a_function_may_change_a_marked_input(lib, of_view):
    class Exp(lib.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.mark_dirty(x.exp_())
            ctx.save_for_backward(x)
            return x

        @staticmethod
        def backward(ctx, grad):
            return grad * ctx.saved_tensors[0]

    x = wave(lib, 3)
    y = x * 2
    part = y[1:] if of_view else y
    is_same = Exp.apply(part) is part
    (first,) = lib.autograd.grad((y * y).sum(), x, create_graph=True)
    return is_same, y, first, lib.autograd.grad(first.sum(), x)


def test_a_dirty_tensor_must_be_returned_and_be_no_leaf():
    class Dirty(tt.autograd.Function):
        @staticmethod
        def forward(ctx, x, returns_it):
            ctx.mark_dirty(x.add_(1))
            return x if returns_it else x + 1

    x = tt.ones(1, requires_grad=True)
    with pytest.raises(tt.GradientError, match="return each dirty"):
        Dirty.apply(x * 1, False)
    with pytest.raises(tt.GradientError, match="leaf"):
        Dirty.apply(x, True)


@as_in_pytorch
@pytest.mark.parametrize("materializes", [False, True])
def test_unused_gradients_may_stay_none(lib, materializes):
    seen = []

    class Three(lib.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.set_materialize_grads(materializes)
            return x * 2, x * 3, x.argmax()

        @staticmethod
        def vjp(ctx, *grads):
            seen.append(grads)
            return grads[0] * 2

    Three.apply(wave(lib, 2))[0].sum().backward()
    return seen


def test_a_backward_that_is_once_differentiable_refuses_a_second_derivative():
    class Square(tt.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        @tt.autograd.function.once_differentiable
        def backward(ctx, grad):
            return 2 * ctx.saved_tensors[0] * grad

    x = tt.tensor(3.0, requires_grad=True)
    (slope,) = tt.autograd.grad(Square.apply(x) + x * x, x, create_graph=True)
    assert slope.item() == 12
    with pytest.raises(tt.GradientError, match="once_differentiable"):
        slope.backward()


@as_in_pytorch
def test_hooks_on_every_module_run_before_a_modules_own(lib):
    every, seen = lib.nn.modules.module, []
    model = lib.nn.Sequential(lib.nn.Tanh(), lib.nn.Sigmoid())
    model[0].register_forward_hook(lambda module, args, output: output + 1)

    def note(module, *values):
        seen.append((type(module).__name__, values))

    x = wave(lib, 3)
    with (
        every.register_module_forward_pre_hook(lambda module, args: args[0] / 2),
        every.register_module_forward_hook(lambda module, args, output: output * 3),
        every.register_module_forward_hook(note),
        every.register_module_full_backward_pre_hook(note),
        every.register_module_full_backward_hook(note),
    ):
        model(x).sum().backward()
    return seen, x.grad, model(x)
