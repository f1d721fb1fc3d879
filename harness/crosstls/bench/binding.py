"""What the Python binding adds to an engine's own time."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import thread_time_ns
from typing import Any

from crosstls import kems, signatures
from crosstls.bench.output import Record, Table
from crosstls.bench.samples import Contest, cost, ratio
from crosstls.engines.library import engine_set, ffi, lib, named

Call = Callable[[], object]
_MESSAGE = bytes(146)
_TURN_NS = 500_000


def overheads(names: Sequence[str], seconds: float) -> Table:
    records: list[Record] = []
    for name in names:
        for operation, python, in_c in _operations(name):
            contest = _race(python, in_c, seconds)
            costs = {who: cost(contest, who) for who in contest}
            found: Record = {"set": name, "operation": operation, **costs}
            records.append(found | {"ratio": ratio(contest, "Python", "C")})
    return Table("python", "CPU time in µs, with a loaded key, and Python's over C's", records)


def _operations(name: str) -> Iterator[tuple[str, Call, Callable[[bool], Call]]]:
    """The third of each makes the same calls of C directly, or calls that are refused at once."""
    scheme = named(name)
    module: Any = kems if scheme.kind == lib.ENGINE_KEM else signatures
    key = module.PrivateKey.generate(name)
    public = key.public_key()
    made = ffi.new("engine_key **")
    out = ffi.new("uint8_t[]", scheme.signature_bytes + scheme.ciphertext_bytes)

    def generate(found: Any) -> None:
        lib.engine_generate(made, found, ffi.NULL)
        lib.engine_key_free(made[0])

    def direct(function: Any, first: Any, *others: Any) -> Callable[[bool], Call]:
        return lambda works: partial(function, first if works else ffi.NULL, *others)

    yield "keygen", partial(module.PrivateKey.generate, name), direct(generate, engine_set(name))
    if module is kems:
        secret, sent = ffi.new("uint8_t[]", scheme.shared_secret_bytes), public.encapsulate()[1]
        yield (
            "encapsulate",
            public.encapsulate,
            direct(lib.engine_encapsulate, public._key, out, secret),
        )
        in_c = direct(lib.engine_decapsulate, key._key, secret, sent, len(sent))
        yield "decapsulate", partial(key.decapsulate, sent), in_c
    else:
        text, signed = ffi.from_buffer("uint8_t[]", _MESSAGE), key.sign(_MESSAGE)
        message = ffi.new("engine_message *", [text, len(text)])
        yield "sign", partial(key.sign, _MESSAGE), direct(lib.engine_sign, key._key, out, message)
        in_c = direct(lib.engine_verify, public._key, signed, len(signed), message)
        yield "verify", partial(public.verify, signed, _MESSAGE), in_c


def _race(python: Call, in_c: Callable[[bool], Call], seconds: float) -> Contest:
    """A refused call is what reaching C costs, and is not counted as C's time."""
    calls = max(1, round(_TURN_NS / min(_time(python, 1) for _ in range(2))))
    contest: Contest = {"C": [], "Python": []}
    end = thread_time_ns() + seconds * 1e9
    while len(contest["C"]) < 6 or thread_time_ns() < end:
        contest["C"].append(_time(in_c(True), calls) - _time(in_c(False), calls))
        contest["Python"].append(_time(python, calls))
    return contest


def _time(call: Call, calls: int) -> float:
    start = thread_time_ns()
    for _ in range(calls):
        call()
    return (thread_time_ns() - start) / calls
