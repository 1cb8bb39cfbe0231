"""Libraries that are used only if they are installed."""

import importlib


def require(feature: str, *modules: str) -> None:
    """Fails with a message that says what to install."""
    missing = []
    for module in modules:
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            if error.name != module:
                raise
            missing.append(module)
    if missing:
        message = f"{feature} needs {' and '.join(missing)}: pip install {' '.join(missing)}"
        raise ModuleNotFoundError(message, name=missing[0])
