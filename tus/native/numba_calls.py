"""Teaches Numba the calls in a kernel: of another kernel, and of a hook. All their code goes to one library."""

import dis
import re
from functools import cache
from typing import Any, NoReturn

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, registry
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .language import KERNELS, Kernel
from .numba_hooks import hook_bodies
from .numba_types import WORD

_TARGET = registry.cpu_target
LIBRARY = _TARGET.target_context.codegen().create_library("kernels")


class Mistake(BaseException):
    """No `Exception`, which Numba would wrap in a page of text for each caller."""


@cache
def compiled(function: Kernel, parameters: tuple[types.Type, ...], returns: types.Type | None = None) -> Any:
    for instruction in dis.get_instructions(function):
        if instruction.opname == "RAISE_VARARGS":
            _report(function, instruction.positions and instruction.positions.lineno, "a kernel cannot raise")
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"
    contexts = _TARGET.typing_context, _TARGET.target_context
    try:
        return compiler.compile_extra(*contexts, function, parameters, returns, flags, {}, LIBRARY)
    except Exception as error:
        text = re.sub(r"\x1b\[\d*m", "", str(error))
        lines = re.findall(rf"{re.escape(function.__code__.co_filename)} \((\d+)\)", text)
        cause = [line.strip(" >") for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
        shown = f"cannot compile {cause[1]}" if cause[0].startswith("No implementation") else cause[0]
        line = lines[-1] if lines else getattr(getattr(error, "loc", None), "line", None)
        _report(function, line, shown)


def _report(function: Kernel, line: Any, cause: str) -> NoReturn:
    code = function.__code__
    raise Mistake(
        f"kernel {function.__qualname__} ({code.co_filename}, line {line or code.co_firstlineno}): {cause:.200}"
    )


def _widened(kind: types.Type) -> types.Type:
    """So that a kernel is compiled once, and not for each width of integer that it is given."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


def _teach(called: Kernel, body: Kernel) -> None:
    """A hook's body takes the owner of the features, and then all the arguments as one tuple."""

    def packed(parameters: tuple[types.Type, ...]) -> tuple[types.Type, ...]:
        return parameters if body is called else (parameters[0], types.Tuple(parameters))

    @infer_global(called)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            parameters = tuple(map(_widened, arguments))
            return None if keywords else compiled(body, packed(parameters)).signature.return_type(*parameters)

    @lower_builtin(called, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = compiled(body, packed(signature.args))
        if body is not called:
            values = [values[0], context.make_tuple(builder, callee.signature.args[1], values)]
        return context.call_internal(builder, callee.fndesc, callee.signature, values)


def _call_method(context: Any, builder: Any, code: Any, words: list[Any]) -> Any:
    """By Numba's own convention: it returns a status, and writes its value or its error through two pointers."""
    answer, error = cgutils.alloca_once_value(builder, WORD(0)), builder.function.args[1]
    kind = ir.FunctionType(cgutils.int32_t, [answer.type, error.type, *[WORD] * len(words)])
    status = builder.call(builder.inttoptr(code, kind.as_pointer()), [answer, error, *words])
    if numba.config.BOUNDSCHECK:  # nothing else can fail
        with builder.if_then(builder.icmp_signed(">", status, status.type(0)), likely=False):
            builder.ret(status)
    return builder.load(answer)


def teach_calls() -> None:
    """Call once, when every module with kernels has been imported."""
    for function in KERNELS:
        if function.__qualname__ == function.__name__:  # a method is reached only through a hook
            _teach(function, function)
    for function, body in hook_bodies(_call_method).items():
        _teach(function, body)
    _TARGET.typing_context.refresh()
    _TARGET.target_context.refresh()
