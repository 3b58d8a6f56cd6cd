"""Loads the libraries that only an extra installs."""

from importlib import import_module
from importlib.util import find_spec

from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._runtime.language import tr


def load_extra(module: str, if_missing: str) -> None:
    """Import a module, or raise an OutsideFailure that tells a missing one from a broken one."""
    package = module.partition(".")[0]
    if find_spec(package) is None:
        raise OutsideFailure(if_missing)
    try:
        import_module(module)
    except MemoryError:
        raise
    except Exception as error:  # versions that do not match fail with errors of any kind
        raise OutsideFailure(
            tr(
                "{package} is installed, but it fails to load: {reason}\n"
                "A newer version may help: pip install --upgrade {package}",
                package=package,
                reason=error,
            )
        ) from error
