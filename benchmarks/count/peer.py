"""barvinok's side of `count-benchmarks race`. It needs the package islpy-barvinok.

`src/race/worker.rs` is the other side, and describes the requests.
"""

import importlib
import sys
import time
from typing import Any

# Imported by name, so that the types can be checked without it.
isl: Any = importlib.import_module("islpy")


def parse(text: str) -> Any:
    try:
        return isl.Set(text)
    except isl.Error:
        return isl.Map(text)


def timed_card(text: str) -> tuple[float, Any]:
    parsed = parse(text)
    start = time.thread_time()
    count = parsed.card()
    return time.thread_time() - start, count


def value(count: Any, coordinates: list[str]) -> str:
    space = count.get_domain_space()
    params = space.dim(isl.dim_type.param)
    point = isl.Point.zero(space)
    for index, text in enumerate(coordinates):
        if index < params:
            point = point.set_coordinate_val(isl.dim_type.param, index, isl.Val(text))
        else:
            point = point.set_coordinate_val(isl.dim_type.set, index - params, isl.Val(text))
    return str(count.eval(point))


def main() -> None:
    count: Any = None
    print("ok ready", flush=True)
    for line in sys.stdin:
        request, _, argument = line.strip().partition(" ")
        try:
            if request == "card":
                seconds, count = timed_card(argument)
                answer = repr(seconds)
            elif request == "pieces":
                answer = "\t".join(str(domain) for domain, _ in count.get_pieces())
            else:
                answer = value(count, argument.split())
            print("ok", answer, flush=True)
        except isl.Error as error:
            print("error", *str(error).split(), flush=True)


if __name__ == "__main__":
    main()
