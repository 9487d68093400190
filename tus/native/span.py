"""The Numba type that stands for an array in a kernel: an address and a length.

Unlike Numba's own array it has no reference count, strides or negative indices to pay for.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from . import prefetch


class Span(types.Type):
    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"Span({element})")

    @property
    def mangling_args(self) -> tuple[str, tuple[types.Type]]:
        return "Span", (self.element,)


@register_model(Span)
class SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: Span) -> None:
        super().__init__(manager, span, [("data", types.CPointer(span.element)), ("length", types.int64)])


@type_callable(operator.getitem)
def _type_get(_: Any) -> Any:
    return lambda span, index: span.element if isinstance(span, Span) else None


@type_callable(operator.setitem)
def _type_set(_: Any) -> Any:
    return lambda span, index, value: types.none if isinstance(span, Span) else None


@type_callable(len)
def _type_len(_: Any) -> Any:
    return lambda span: types.int64 if isinstance(span, Span) else None


@type_callable(prefetch)
def _type_prefetch(_: Any) -> Any:
    return lambda array, index: types.none


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.gep(builder.extract_value(values[0], 0), [index])


@lower_builtin(operator.getitem, Span, types.Integer)
def _get(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.unpack_value(builder, signature.return_type, _address(context, builder, signature, values))


@lower_builtin(operator.setitem, Span, types.Integer, types.Any)
def _set(context: Any, builder: Any, signature: Any, values: Any) -> None:
    element, address = signature.args[0].element, _address(context, builder, signature, values)
    if isinstance(element, types.Record):  # one block copy; LLVM would move it byte by byte
        cgutils.raw_memcpy(builder, address, values[2], context.get_constant(types.intp, 1), element.size)
    else:
        builder.store(context.cast(builder, values[2], signature.args[2], element), address)


@lower_builtin(len, Span)
def _len(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin(prefetch, types.Any, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if isinstance(signature.args[0], Span):
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        read, keep_near, data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        intrinsic = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(intrinsic, [address, read, keep_near, data])
    return context.get_dummy_value()
