"""Compiles every .pyx under csrc/ into the module with the same dotted path, and the catalogues."""

import os
import sys
from pathlib import Path

import polib
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCES = Path("csrc")

# A list such as "address,undefined" makes a checked build; see `make sanitize`.
SANITIZERS = os.environ.get("GOMOKU_FAST_SANITIZE", "")

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "autotestdict": False,
    "boundscheck": bool(SANITIZERS),
    "wraparound": False,
    "cdivision": True,
}


def compiler_flags() -> list[str]:
    """-O2, because gcc 12 at -O3 miscompiled a recursion over small structs."""
    if sys.platform == "win32":
        return ["/O2"]
    if SANITIZERS:
        return ["-O1", "-g1", "-fno-wrapv", f"-fsanitize={SANITIZERS}", "-fno-sanitize-recover=all"]
    return ["-O2", "-g0"]


def extension(source: Path) -> Extension:
    """The extension module for one .pyx file."""
    return Extension(
        ".".join(source.relative_to(SOURCES).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[str(SOURCES)],
        depends=[header.as_posix() for header in sorted(SOURCES.rglob("*.h"))],
        extra_compile_args=compiler_flags(),
        extra_link_args=[f"-fsanitize={SANITIZERS}"] if SANITIZERS else [],
    )


def compile_catalogues() -> None:
    """Join the Dutch .po files of both packages into the one file that gettext reads."""
    first, *others = (polib.pofile(str(path)) for path in sorted(Path().glob("*/_locale/*.po")))
    for other in others:
        first.extend([entry for entry in other if entry not in first])
    target = Path("gomoku_fast/_locale/nl/LC_MESSAGES/gomoku_fast.mo")
    target.parent.mkdir(parents=True, exist_ok=True)
    first.save_as_mofile(str(target))


class BuildExtensions(build_ext):
    """Runs Cython only when something is compiled, and so not for an sdist."""

    def run(self) -> None:
        """Turn each .pyx into C, and compile that."""
        translated = cythonize(
            self.extensions,
            include_path=[str(SOURCES)],
            # Cython does not notice changed directives, so each set has its own folder.
            build_dir="build/checked" if SANITIZERS else "build/cython",
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count(),
        )
        for module, in_c in zip(self.extensions, translated, strict=True):
            module.sources = in_c.sources
        self.parallel = os.cpu_count()
        super().run()


if __name__ == "__main__":  # Cython's worker processes may import this file
    compile_catalogues()
    setup(
        ext_modules=[extension(source) for source in sorted(SOURCES.rglob("*.pyx"))],
        cmdclass={"build_ext": BuildExtensions},
    )
