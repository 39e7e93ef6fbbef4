"""Functions with awkward control flow, each run with the arguments 0 to 5 under sys.settrace.

Prints, as JSON, the lines that each run went through.
"""

import contextlib
import json
import sys


def fail(n):
    if n == 1:
        raise KeyError(n)
    if n == 2:
        raise ValueError(n)
    if n == 3:
        raise OSError(n)
    return n


def branches(n):
    if n == 0:
        r = "zero"
    elif n < 3:
        if n == 1:
            return "one"
        r = "two"
    else:
        r = "many"
    return r


def loops(n):
    total = 0
    for i in range(n):
        if i == 1:
            continue
        while True:
            total += 1
            if total > 2:
                break
        if i == 3:
            break
    else:
        total = -total
    while n > 3:
        n -= 1
    else:
        total += 1
    return total


def handlers(n):
    x = 0
    try:
        x = fail(n)
        x += 1
    except KeyError:
        x = -1
    except ValueError as error:
        return error
    else:
        x *= 2
    return x


def cleanup(n):
    for i in range(2):
        try:
            try:
                fail(n)
                if n == 4:
                    continue
                if n == 5:
                    break
                return i
            except KeyError:
                raise
            finally:
                i += 1
        except (KeyError, ValueError):
            n = 0
        finally:
            n += 0
    return n


def managers(n):
    with contextlib.suppress(KeyError):
        x = fail(n)
        n = x + 1
    assert n != 5
    return n


def patterns(n):
    match [n] * n:
        case []:
            r = 0
        case [a] | [a, _] if a > 1:
            r = a
        case [_, _, *rest]:
            r = len(rest)
    return n


def groups(n):
    r = 0
    try:
        raise ExceptionGroup("", [KeyError(), ValueError(), OSError()][n % 3:1 + n // 2] or [KeyError()])
    except* KeyError:
        r += 1
    except* ValueError:
        r += 2
    return r


def lines_of(function, argument):
    lines = []

    def trace(frame, event, _):
        if frame.f_code is not function.__code__:
            return None
        if event == "line":
            lines.append(frame.f_lineno)
        return trace

    sys.settrace(trace)
    with contextlib.suppress(Exception):
        function(argument)
    sys.settrace(None)
    return lines


TRACED = [branches, loops, handlers, cleanup, managers, patterns, groups]
print(json.dumps({f.__name__: [lines_of(f, n) for n in range(6)] for f in TRACED}))
