"""Generators, coroutines, tasks and threads."""

import asyncio
import contextlib
import gc
import inspect
import threading
import warnings
import weakref
from collections.abc import AsyncIterator, Awaitable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pytest
from checks.vocabulary import F, refused, taking

import typedtensor as tt
from typedtensor import zeros


@tt.checked
def batches(like: F("d"), *items) -> Iterator[F("b d")]:
    yield from items


@tt.checked
async def later(x: F("n"), result) -> F("n"):
    await asyncio.sleep(0)
    x.checked("n")
    await asyncio.sleep(0)
    return result


@tt.checked
async def stream(x: F("n"), *items) -> AsyncIterator[F("n")]:
    for item in items:
        await asyncio.sleep(0)
        x.checked("n")
        yield item


async def collect(items):
    return [item async for item in items]


def test_they_stay_what_they_are():
    assert inspect.isgeneratorfunction(batches)
    assert inspect.iscoroutinefunction(later)
    assert inspect.isasyncgenfunction(stream)
    assert batches(zeros(1)).__name__ == "batches"


def test_yielded_values_share_the_calls_sizes_but_not_each_others():
    assert len(list(batches(zeros(3), zeros(8, 3), zeros(5, 3)))) == 2
    items = batches(zeros(3), zeros(8, 3), zeros(8, 4))
    next(items)
    with refused("batches(): yielded value 1", "d = 3, from axis 0 of 'like'") as caught:
        next(items)
    assert caught.value.__context__ is None
    with refused("argument 'like'"):
        batches(zeros(3, 3))


@pytest.mark.parametrize("iterate", [iter, lambda items: (item for item in items)])
def test_a_returned_iterator_is_followed(iterate):
    f = taking(F("n"), object, result=Iterable[F("n")])
    assert len(list(f(zeros(2), iterate([zeros(2)])))) == 1
    with refused("yielded value 0"):
        list(f(zeros(2), iterate([zeros(3)])))


def test_send_throw_close_and_return():
    log = []

    @tt.checked
    def echo(x: F("n"), result) -> Generator[F("n"), F("n"), F("n")]:
        try:
            x = yield x
            yield x
        except KeyError:
            yield x
        finally:
            log.append("closed")
        return result

    def started(result=None):
        generator = echo(zeros(2), result)
        next(generator)
        return generator

    sent = zeros(2)
    assert started().send(sent) is sent
    started().close()
    with refused("the sent value"):
        started().send(zeros(3))
    assert log == ["closed"] * 3
    generator = started(sent)
    generator.throw(KeyError())
    with pytest.raises(StopIteration) as stop:
        next(generator)
    assert stop.value.value is sent
    generator = started(zeros(3))
    generator.send(sent)
    with refused("the result"):
        next(generator)


def test_interleaved_generators_keep_their_own_variables():
    @tt.checked
    def repeat(x: F("n"), other):
        while True:
            yield isinstance(x, F("n")), isinstance(other, F("n"))

    first, second = repeat(zeros(2), zeros(3)), repeat(zeros(3), zeros(2))
    assert [next(each) for each in (first, second) * 2] == [(True, False)] * 4
    assert isinstance(zeros(9), F("n"))


def test_a_context_manager_in_either_order():
    def hold(x: F("n")) -> Iterator[F("n")]:
        yield x

    for f in (
        tt.checked(contextlib.contextmanager(hold)),
        contextlib.contextmanager(tt.checked(hold)),
    ):
        with f(zeros(2)) as x:
            assert x.shape == (2,)
        with refused("argument 'x'"):
            f(zeros(2, 2))


def test_the_awaited_result_is_checked():
    assert asyncio.run(later(zeros(2), zeros(2))).shape == (2,)
    with refused("later(): the result", "n = 2") as caught:
        asyncio.run(later(zeros(2), zeros(3)))
    assert caught.value.__context__ is None
    with refused("the result"):
        asyncio.run(taking(object, result=Awaitable[F("2")])(asyncio.sleep(0, zeros(3))))


def test_async_generators():
    assert len(asyncio.run(collect(stream(zeros(2), zeros(2), zeros(2))))) == 2
    with refused("yielded value 1"):
        asyncio.run(collect(stream(zeros(2), zeros(2), zeros(3))))


def test_an_abandoned_async_generator_is_closed_once(caplog):
    log = []

    @tt.checked
    async def numbers() -> AsyncIterator[int]:
        try:
            yield 1
        finally:
            await asyncio.sleep(0)
            log.append("closed")

    async def abandon(generator):
        return await anext(generator)

    assert asyncio.run(abandon(kept := numbers())) == 1
    assert (log, caplog.records, kept.ag_frame) == (["closed"], [], None)


def test_tasks_keep_their_own_variables():
    async def in_block(size):
        with tt.scope():
            zeros(size).checked("n")
            await asyncio.sleep(0)
            return isinstance(zeros(size), F("n")) and not isinstance(zeros(size + 1), F("n"))

    async def main():
        calls = await asyncio.gather(*(later(zeros(n), zeros(n)) for n in range(5)))
        return [len(x) for x in calls], await asyncio.gather(*map(in_block, range(5)))

    assert asyncio.run(main()) == ([0, 1, 2, 3, 4], [True] * 5)


@pytest.mark.parametrize("steps", [0, 1])
def test_cancelling_is_quiet(steps):
    async def main():
        task = asyncio.create_task(later(zeros(1), zeros(1)))
        for _ in range(steps):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    with warnings.catch_warnings(record=True, action="always") as caught:
        assert asyncio.run(main())
    assert not caught


def test_threads_keep_their_own_variables():
    barrier = threading.Barrier(4, timeout=60)

    @tt.checked
    def meet(x: F("n")) -> F("n"):
        barrier.wait()
        assert not isinstance(zeros(len(x) + 1), F("n"))
        x.checked("n")
        barrier.wait()
        return x

    with ThreadPoolExecutor(4) as pool:
        assert [len(x) for x in pool.map(meet, map(zeros, range(4)))] == [0, 1, 2, 3]


def test_a_cycle_through_a_scope_is_collected():
    class Owner:
        @tt.checked
        def items(self) -> Iterator[int]:
            yield 1

    owner = Owner()
    owner.generator = owner.items()
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None
