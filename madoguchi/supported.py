"""Stops an install where a compiled library has no wheel: `make` runs this file, and so does building the wheel.

It must parse in the old Pythons that it turns away. `python -m benchmarks.wheels` checks it against the wheels.
"""

import platform
import sys
import sysconfig

SUPPORTED = (
    "Madoguchi needs 64-bit Python 3.11 to 3.14, on Windows x64, macOS 13 or newer, "
    "or Linux (x86-64 or ARM) with glibc 2.28 or newer."
)
# A requirements file cannot print or run anything. It can ask for a version that no index may hold, named to be read.
GUARDS = (
    "pip==0+madoguchi.needs.python.3.11.to.3.14 ; python_version < '3.11' or python_version > '3.14'",
    "pip==0+madoguchi.needs.macos.13.or.newer ; sys_platform == 'darwin' and ("
    + " or ".join(f"'{darwin}.' in platform_release" for darwin in range(17, 22))
    + ")",
)


def obstacle(python: "tuple[int, int]", target: str, release: str, standard: bool = True) -> str:
    """What is in the way, if anything. `target` is as sysconfig names it; `release` is Darwin's or glibc's."""
    version = tuple(int(part) for part in release.split(".")[:2] if part.isdigit())
    if not (3, 11) <= python <= (3, 14):
        return f"This is Python {python[0]}.{python[1]}. Install 3.14 and use it (make run PYTHON=python3.14)."
    if not standard:
        return "This Python is 32-bit, free-threaded or not CPython. Install the usual one from python.org."
    if target.startswith("macosx"):
        return "" if version >= (22,) else "This is macOS 12 or older."
    if target in ("linux-x86_64", "linux-aarch64"):
        return "" if version >= (2, 28) else f"This Linux has {f'glibc {release}' if release else 'no glibc'}."
    return "" if target == "win-amd64" else f"This Python is built for {target}."


def stop_unless_supported() -> None:
    library, version = platform.libc_ver()
    release = platform.release() if sys.platform == "darwin" else version if library == "glibc" else ""
    standard = sys.implementation.name == "cpython" and sys.maxsize > 2**32
    standard = standard and not sysconfig.get_config_var("Py_GIL_DISABLED")
    found = obstacle(sys.version_info[:2], sysconfig.get_platform(), release, standard)
    if found:
        sys.exit(f"{SUPPORTED}\n{found}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--guards"]:
        print(f"# {SUPPORTED}", *GUARDS, sep="\n")
    else:
        stop_unless_supported()
