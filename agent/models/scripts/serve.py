"""Serves one GGUF file with llama.cpp on loopback until standard input closes.

Reads one line of JSON (path, key, threads, parameters) and prints the address it listens on.
"""

import json
import os
import sys
import threading


def exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    request = json.loads(sys.stdin.readline())

    import xllamacpp

    # After the import: on Windows, loading a library can wait for ever on a thread that is reading standard input.
    threading.Thread(target=exit_with_parent).start()
    params = xllamacpp.CommonParams()
    params.model.path = request["path"]
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [request["key"]]
    params.ui = params.endpoint_slots = False
    params.verbosity = 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = request["threads"]
    for name, value in request["parameters"].items():
        setattr(params, name, value)
    server = xllamacpp.Server(params)
    print(f"\nlistening {server.listening_address}", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        os._exit(1)
