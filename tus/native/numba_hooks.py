"""What a hook is in compiled code: a loop over the table of methods that `convention` lays out."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .convention import hook_number
from .features import HOOKS, HUGE, Answers
from .language import Kernel
from .numba_types import WORD

EmitCall = Callable[[Any, Any, Any, list[Any]], Any]  # (context, builder, the code's address, words) -> its answer


def hook_bodies(emit_call: EmitCall) -> dict[Kernel, Kernel]:
    """Each body takes the owner of the features, and then all of the hook's arguments as one tuple."""

    @intrinsic
    def call_method(_: Any, code: Any, feature: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            words = [
                builder.ptrtoint(value, WORD)
                if isinstance(value.type, ir.PointerType)
                else context.cast(builder, value, kind, types.int64)
                for value, kind in zip(cgutils.unpack_tuple(builder, values[2]), arguments, strict=True)
            ]
            return emit_call(context, builder, values[0], [values[1], *words])

        return types.int64(code, feature, arguments), emit

    return {hook.ask: _body(hook_number(name), hook.answers, call_method) for name, hook in HOOKS.items()}


def _body(number: int, answers: Answers, call_method: Any) -> Kernel:
    def ask_any(owner: Any, arguments: Any) -> int:
        for index in range(len(owner.features)):
            row = owner.features[index]
            if row.hook == number:
                answer = call_method(row.code, row.feature, arguments)
                if answer != 0:
                    return answer
        return 0

    def ask_least(owner: Any, arguments: Any) -> int:
        least = HUGE
        for index in range(len(owner.features)):
            row = owner.features[index]
            if row.hook == number:
                least = min(least, call_method(row.code, row.feature, arguments))
        return least

    return ask_least if answers is Answers.LEAST else ask_any
