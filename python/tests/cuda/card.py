"""Tells PyTorch that it has the stand-in's card. Tensors there are really on the host.

An operation of PyTorch's counts as work on the current stream. So it first lets that stream catch
up, and during a capture it joins the graph. As a script, this runs another script on the card.
"""

import ctypes
import runpy
import sys
from collections import deque
from contextlib import contextmanager
from ctypes import byref, c_void_p
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_leaves

CARD = torch.device("cuda:0")
WAITING = {"_local_scalar_dense", "nonzero", "masked_select", "equal"}

driver = ctypes.PyDLL("libcuda.so")
context = c_void_p()
assert driver.cuInit(0) == driver.cuDevicePrimaryCtxRetain(byref(context), 7) == 0


def count(name):
    return ctypes.c_int.in_dll(driver, f"stand_in_{name}").value


def call(name, *arguments):
    driver.cuCtxPushCurrent_v2(context)
    status = getattr(driver, name)(*arguments)
    driver.cuCtxPopCurrent_v2(byref(c_void_p()))
    if status != 0:
        raise RuntimeError(f"{name} gave {status}")


class Current:
    stream = c_void_p()
    graph = None
    # On a card, the memory of a tensor that is dropped serves only later work on its stream.
    recent = deque(maxlen=20)  # noqa: RUF012


@contextmanager
def new_stream():
    before, Current.stream = Current.stream, c_void_p()
    call("cuStreamCreate", byref(Current.stream), 1)
    try:
        yield
    finally:
        Current.stream = before


class Graph:
    def __init__(self):
        self.handle, self.operations = c_void_p(), []

    def add(self, operation):
        self.operations.append(ctypes.CFUNCTYPE(None, c_void_p)(operation))
        call("cuLaunchHostFunc", Current.stream, self.operations[-1], None)

    def replay(self):
        call("cuGraphLaunch", self.handle, Current.stream)


@contextmanager
def capture(graph):
    call("cuCtxSynchronize")
    with new_stream():
        call("cuStreamBeginCapture_v2", Current.stream, 0)
        Current.graph = graph
        try:
            yield
        finally:
            Current.graph = None
            call("cuStreamEndCapture", Current.stream, byref(graph.handle))


class OnTheStream(TorchDispatchMode):
    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        options = options or {}
        if function.is_view:
            return function(*arguments, **options)
        if Current.graph is None:
            call("cuStreamSynchronize", Current.stream)
            results = function(*arguments, **options)
            if not function._schema.is_mutable:
                Current.recent.append(results)
            return results
        assert function.overloadpacket.__name__ not in WAITING, f"{function} waits for the card"
        writes = function._schema.is_mutable
        results = arguments[0] if writes else function(*arguments, **options)

        def again(_):
            with _disable_current_modes(), torch.no_grad():
                new = function(*arguments, **options)
                for old, value in zip(tree_leaves(results), tree_leaves(new), strict=True):
                    old.copy_(value)

        Current.graph.add(again)
        return results


def from_dlpack(capsule, real=torch.from_dlpack):
    pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)
    managed = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    # The device follows the version, the context, the deleter, the flags and the address.
    device = (ctypes.c_int32 * 2).from_address(managed + 40)
    assert device[:] in ([1, 0], [2, 0])
    device[0] = 1
    return real(capsule)


def empty(*shape, real=torch.empty, **options):
    if shape == (0,) and torch.device(options.get("device") or "cpu").type == "cuda":
        return type("Empty", (), {"device": CARD})
    return real(*shape, **options)


class Sent(torch.Tensor):
    """What `to` has put on the card, or was computed from that. NumPy cannot read it."""

    def __array__(self, *_, **__):
        raise TypeError("can't convert cuda:0 device type tensor to numpy")

    numpy = __array__

    def cpu(self):
        return self.clone().as_subclass(torch.Tensor)


def to(tensor, *arguments, real=torch.Tensor.to, **options):
    if arguments and str(arguments[0]).startswith("cuda"):
        return tensor.clone().as_subclass(Sent)
    return real(tensor, *arguments, **options)


def current_stream(_):
    return Current.stream.value or 0


@contextmanager
def plugged_in():
    with (
        mock.patch.multiple(
            torch,
            empty=empty,
            set_default_device=lambda _: None,
        ),
        mock.patch.object(torch.Tensor, "to", to),
        mock.patch.object(torch.utils.dlpack, "from_dlpack", from_dlpack),
        mock.patch.multiple(torch.cuda, CUDAGraph=Graph, graph=capture),
        mock.patch.object(torch._C, "_cuda_getCurrentRawStream", current_stream, create=True),
        OnTheStream(),
    ):
        yield


if __name__ == "__main__":
    del sys.argv[0]
    with plugged_in():
        runpy.run_path(sys.argv[0], run_name="__main__")
