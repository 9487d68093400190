"""The Numba types that stand for arrays and named tuples in compiled code, as `convention` lays them out.

Unlike Numba's own they have no reference counts, strides or negative indices to pay for, and a named tuple
is passed as one address.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic, models, register_model, type_callable

from .convention import Layout, Reference
from .language import address_of, prefetch

WORD = ir.IntType(64)


class Span(types.Type):
    """An array: an address and a length."""

    words = 2

    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"array of {'structs' if isinstance(element, types.Record) else element}")

    @property
    def key(self) -> Any:
        return self.element


class TupleAddress(types.Type):
    """A named tuple: the address of its words."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.members, self.words = layout, {}, 0
        for name, member in zip(layout[0]._fields, map(type_of, layout[1]), strict=True):
            self.members[name] = member, self.words
            self.words += getattr(member, "words", 1)
        self._hash = hash(layout)
        super().__init__(layout[0].__name__)

    @property
    def key(self) -> Any:
        return self.layout

    def __hash__(self) -> int:
        return self._hash


def type_of(layout: Layout) -> types.Type:
    if layout is int:
        return types.int64
    if isinstance(layout, Reference):
        return numba.from_dtype(layout.dtype)
    return Span(numba.from_dtype(layout)) if isinstance(layout, np.dtype) else TupleAddress(layout)


@register_model(Span)
class SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: Span) -> None:
        super().__init__(manager, span, [("data", types.CPointer(span.element)), ("length", types.int64)])


@register_model(TupleAddress)
class TupleAddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, named_tuple: TupleAddress) -> None:
        super().__init__(manager, named_tuple, WORD.as_pointer())


@infer_getattr
class _Members(AttributeTemplate):
    key = TupleAddress

    def generic_resolve(self, named_tuple: TupleAddress, name: str) -> Any:
        return named_tuple.members.get(name, (None,))[0]


@lower_getattr_generic(TupleAddress)
def _member(context: Any, builder: Any, named_tuple: TupleAddress, words: Any, name: str) -> Any:
    member, offset = named_tuple.members[name]

    def load(place: int, kind: ir.Type) -> Any:
        value = builder.load(builder.bitcast(builder.gep(words, [WORD(offset + place)]), kind.as_pointer()))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so that loops load it once
        return value

    if isinstance(member, TupleAddress):
        return builder.gep(words, [WORD(offset)])
    if isinstance(member, Span):
        return cgutils.pack_struct(builder, [load(*pair) for pair in enumerate(context.get_value_type(member))])
    return load(0, WORD)


def _is_indexed(span: Any, index: Any) -> bool:
    return isinstance(span, Span) and isinstance(index, types.Integer)


type_callable(operator.getitem)(lambda _: lambda span, index: span.element if _is_indexed(span, index) else None)
type_callable(operator.setitem)(lambda _: lambda span, index, value: types.none if _is_indexed(span, index) else None)
type_callable(len)(lambda _: lambda span: types.int64 if isinstance(span, Span) else None)
type_callable(address_of)(lambda _: lambda span: types.int64)
type_callable(prefetch)(lambda _: lambda span, index: types.none)


def element_address(context: Any, builder: Any, signature: Any, values: Any, checked: bool = True) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    if checked and numba.config.BOUNDSCHECK:
        # Unsigned, so that a negative index is out of range too.
        with builder.if_then(builder.icmp_unsigned(">=", index, builder.extract_value(values[0], 1)), likely=False):
            where = f"{builder.module.name} (NUMBA_DISABLE_JIT=1 shows the line)"
            fail(context, builder, f"an index is out of range in {where}")
    return builder.gep(builder.extract_value(values[0], 0), [index])


def fail(context: Any, builder: Any, message: str) -> None:
    """Leave the kernel with an IndexError. Object code has no runtime to raise one, and so passes the text alone."""
    if context.enable_nrt:
        context.call_conv.return_user_exc(builder, IndexError, (message,))
        return
    error = builder.function.args[1]
    builder.store(builder.bitcast(context.insert_const_string(builder.module, message), error.type.pointee), error)
    builder.ret(cgutils.int32_t(1))


@lower_builtin(operator.getitem, Span, types.Integer)
def _get(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.unpack_value(builder, signature.return_type, element_address(context, builder, signature, values))


@lower_builtin(operator.setitem, Span, types.Integer, types.Any)
def _set(context: Any, builder: Any, signature: Any, values: Any) -> None:
    element, address = signature.args[0].element, element_address(context, builder, signature, values)
    if isinstance(element, types.Record):  # one block copy; LLVM would move it byte by byte
        cgutils.raw_memcpy(builder, address, values[2], context.get_constant(types.intp, 1), element.size)
    else:
        builder.store(context.cast(builder, values[2], signature.args[2], element), address)


@lower_builtin(len, Span)
def _len(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin(address_of, Span)
def _address_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ptrtoint(builder.extract_value(values[0], 0), WORD)


@lower_builtin(prefetch, Span, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = builder.bitcast(element_address(context, builder, signature, values, False), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    read, keep_near, data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, read, keep_near, data]
    )
    return context.get_dummy_value()
