"""The functions of `lanes`, as LLVM's vector instructions."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from . import lanes
from .lanes import LANES, WIDE_LANES, WORD_BITS
from .numba_types import Span, element_address


class Vector(types.Type):
    def __init__(self, element: types.Number, count: int) -> None:
        self.element, self.count = element, count
        super().__init__(f"{count} lanes of {element}")


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.element).get_value_type(), vector.count))


def _like_first(vector: Any, other: Any) -> Any:
    return vector if isinstance(vector, Vector) else None


type_callable(lanes.load_lanes)(lambda _: lambda span, first: Vector(span.element, LANES))
type_callable(lanes.load_wide_lanes)(lambda _: lambda span, first: Vector(span.element, WIDE_LANES))
type_callable(lanes.lanes_of_bits)(lambda _: lambda word: Vector(types.int8, WORD_BITS))
type_callable(lanes.lowest_bit)(lambda _: lambda word: types.int64)
for _function in (lanes.store_lanes, lanes.add_lanes, lanes.add_squares):
    type_callable(_function)(lambda _: lambda span, first, vector: types.none)
for _other in (
    operator.add,
    operator.sub,
    operator.and_,
    lanes.is_below,
    lanes.larger,
    lanes.smaller,
    lanes.shift_up,
    lanes.shift_down,
):
    type_callable(_other)(lambda _: _like_first)


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    count = (signature.args[2] if len(values) > 2 else signature.return_type).count
    last = builder.add(values[1], values[1].type(count - 1))
    element_address(context, builder, signature, (values[0], last))  # for its bounds check
    address = element_address(context, builder, signature, values)
    return builder.bitcast(address, context.get_value_type(Vector(signature.args[0].element, count)).as_pointer())


@lower_builtin(lanes.load_lanes, Span, types.Integer)
@lower_builtin(lanes.load_wide_lanes, Span, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_pointer(context, builder, signature, values), align=1)


@lower_builtin(lanes.store_lanes, Span, types.Integer, Vector)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _pointer(context, builder, signature, values), align=1)
    return context.get_dummy_value()


@lower_builtin(lanes.add_lanes, Span, types.Integer, Vector)
def _add(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _pointer(context, builder, signature, values)
    old = builder.load(pointer, align=1)
    wider_by = signature.args[0].element.bitwidth - signature.args[2].element.bitwidth
    added = (builder.sext if wider_by > 0 else builder.trunc)(values[2], old.type) if wider_by else values[2]
    builder.store(builder.add(old, added), pointer, align=1)
    return context.get_dummy_value()


@lower_builtin(lanes.add_squares, Span, types.Integer, Vector)
def _add_squares(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _pointer(context, builder, signature, values)
    old = builder.load(pointer, align=1)
    floats = builder.sitofp(values[2], old.type)
    builder.store(
        builder.fadd(old, builder.fmul(floats, floats, flags=["contract"]), flags=["contract"]), pointer, align=1
    )
    return context.get_dummy_value()


@lower_builtin(lanes.lanes_of_bits, types.int64)
def _lanes_of_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = builder.bitcast(values[0], ir.VectorType(ir.IntType(1), WORD_BITS))
    return builder.zext(bits, context.get_value_type(signature.return_type))


@lower_builtin(lanes.lowest_bit, types.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], ir.IntType(1)(0))


def _shuffle(builder: Any, first: Any, second: Any, places: Any) -> Any:
    return builder.shuffle_vector(
        first, second, ir.Constant(ir.VectorType(ir.IntType(32), first.type.count), list(places))
    )


def _binary(function: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    """An integer as the second operand stands in every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first, second = values
        if not isinstance(signature.args[1], Vector):
            value = context.cast(builder, second, signature.args[1], signature.args[0].element)
            second = builder.insert_element(first, value, ir.IntType(32)(0))
            second = _shuffle(builder, second, second, [0] * first.type.count)
        return emit(builder, first, second)

    for kind in (Vector, types.Integer):
        lower_builtin(function, Vector, kind)(lower)


_binary(operator.add, lambda builder, a, b: builder.add(a, b))
_binary(operator.sub, lambda builder, a, b: builder.sub(a, b))
_binary(operator.and_, lambda builder, a, b: builder.and_(a, b))
_binary(lanes.is_below, lambda builder, a, b: builder.sext(builder.icmp_signed("<", a, b), a.type))
_binary(lanes.larger, lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
_binary(lanes.smaller, lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
_binary(lanes.shift_up, lambda builder, a, b: _shuffle(builder, a, b, [LANES, *range(LANES - 1)]))
_binary(lanes.shift_down, lambda builder, a, b: _shuffle(builder, a, b, range(1, LANES + 1)))
