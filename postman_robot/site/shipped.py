"""Where the shipped sites, maps, robot profiles and policies are."""

from pathlib import Path

from postman_robot.site.errors import InputError


def config_path(*parts: str) -> Path:
    """Return a path under the shipped config folder, of a checkout or of an install prefix."""
    root = Path(__file__).resolve().parents[2]
    if (root / "package.xml").exists():
        return root.joinpath("config", *parts)
    for prefix in (root, *root.parents):
        if (config := prefix / "share/postman_robot/config").is_dir():
            return config.joinpath(*parts)
    raise InputError(root, "share/postman_robot/config is missing; install the package again")


def file_or_shipped(name: str | Path, folder: str, beside: Path = Path()) -> Path:
    """Resolve a path relative to `beside`, or the bare name of a shipped YAML file in `folder`."""
    path = beside / Path(name).expanduser()
    if path.is_file() or Path(name).name != str(name) or path.suffix:
        return path
    shipped = {file.stem: file for file in sorted(config_path(folder).glob("*.yaml"))}
    if str(name).lower() not in shipped:
        raise InputError(path, f"no such file; the shipped {folder} are {', '.join(shipped)}")
    return shipped[str(name).lower()]
